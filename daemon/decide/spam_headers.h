// The X-Spam headers, in the form that SpamAssassin gave them and that Sieve scripts test.
#pragma once

#include <vector>

#include "daemon/decide/response.h"
#include "rules/verdict.h"

namespace riddle {

/// A script may test any one of them, so all agree with the label. Only spam gets X-Spam-Flag, and
/// only mail with a point or more X-Spam-Level.
std::vector<Edit> spam_headers(const Verdict& verdict, double threshold);

}  // namespace riddle
