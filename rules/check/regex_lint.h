// Finds where a regex counts on what folded text no longer has.
#pragma once

#include <string>
#include <string_view>

namespace riddle {

/// What the regex of a `matches` looks for in vain, such as "line breaks"; empty if nothing.
std::string lost_by_folding(std::string_view regex);

}  // namespace riddle
