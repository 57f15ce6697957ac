// Rule files as they were loaded, kept in the cache: reading and checking the YAML of a learned
// file takes as long as judging two thousand messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rules/rule.h"

namespace riddle {

/// Nothing unless the file at `path` was kept with this checksum. Any other version is removed.
std::optional<RuleSet> cached_rules(const std::string& path, std::string_view checksum);

/// `set` has loaded without a fault, and names no list file.
void cache_rules(const RuleSet& set, std::string_view checksum);

}  // namespace riddle
