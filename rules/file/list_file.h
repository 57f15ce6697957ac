// Reads the list files that conditions name.
#pragma once

#include <cstddef>
#include <string>

#include "rules/rule.h"

namespace riddle {

constexpr std::size_t kMaxListMegabytes = 64;

/// Reads one entry to a line, without blank lines, `#` comments and the spaces around entries.
/// Throws Error, also for a file with nothing at all in it: that is one in the middle of a rewrite.
ListFile read_list_file(const std::string& name, const std::string& path);

}  // namespace riddle
