// The rule that gives one marked message its label, and hardly any other.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "learner/corpus/corpus.h"
#include "mail/field_values.h"
#include "rules/rule.h"
#include "store/marks/marks.h"

namespace riddle {

/// It tests the digest of what a reader sees, so it also holds when the message is sent again, and
/// no crafted message makes it wide. With `by_id`, or if there is no text, it tests the Message-ID
/// and the Date as well. It names no address, and has no weight yet.
Rule narrow_rule_for(const Mark& mark, const FieldValues& fields, bool by_id);

bool is_narrow_rule(const Rule& rule);

/// The ids of the narrow rules that take more than a few other messages of the corpus with them.
std::set<std::string> too_wide_rules(const RuleSet& measured, const Corpus& corpus);

}  // namespace riddle
