// What is learned from SPF, DKIM, DMARC and DNS lists. Only some mail has their results, and that
// it has them must not be a sign of its label.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "mail/field.h"

namespace riddle {

struct Corpus;

/// Which kinds of result a message has: of each method, of any method, and of the lists.
using ResultsPresent = std::bitset<5>;

/// The kinds that a value of the field shows to be there; none for a field of another source.
ResultsPresent results_shown_by(FieldKind field);

/// False for a result that any sender can get, such as a pass, or that says more of the server that
/// checked than of the message.
bool is_telling_result(FieldKind field, std::string_view value);

/// Takes the results off so many messages that each label has them in the same share of its mail.
/// Returns a warning if that is much.
std::vector<std::string> balance_results(Corpus& corpus);

}  // namespace riddle
