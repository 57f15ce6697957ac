// The console's rule file as a list of texts, one for each rule. A rule so keeps its comments and
// its layout, and people who edit different rules never meet. Failures throw Error.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/console_settings.h"

namespace riddle {

struct RuleText {
  /// Empty if it has none.
  std::string id;
  /// Any comments, and then an item of a YAML list, with its dash in the first column.
  std::string text;
};

/// What was typed or pasted, as a YAML list at the margin with LF line ends. It may have been a
/// rule without its dash, an indented list, or a whole file.
std::string as_rule_list(std::string_view typed);

/// `list` is as `as_rule_list` gives it. Faults have their places in it, and no path.
std::vector<RuleText> split_rules(const std::string& list);

/// None if the file is missing.
std::vector<RuleText> read_rule_texts(const ConsolePaths& paths);

/// Empty if there is no such rule.
std::string read_rule_text(const ConsolePaths& paths, const std::string& id);

/// The lines of the file that come before its rules.
constexpr std::string_view kConsoleRulesHeading =
    "# Written by riddle's console.\nversion: 1\nrules:\n";

std::string rule_file_of(std::span<const RuleText> rules);

}  // namespace riddle
