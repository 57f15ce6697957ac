// Rule files in: strict, and with every fault reported at its place.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/yaml/diagnostics.h"
#include "rules/rule.h"

namespace riddle {

constexpr auto kRuleSetKeys = std::to_array<std::string_view>(
    {"version", "mode", "default", "weights", "bias", "normalize_to", "rules"});
const std::vector<std::string_view>& rule_keys();

/// The largest weight or bias.
constexpr double kMaxVote = 1e6;

/// A file cut off between two rules is still valid YAML. One that opens with the first of these
/// comments is therefore whole only if it has the second.
constexpr std::string_view kLearnedFileOpening = "# Learned by riddle";
constexpr std::string_view kLearnedFileClosing = "# End of the learned rules.";

/// What loading leaves behind besides the rules.
struct LoadReport {
  Diagnostics diagnostics;
  /// Every rule and list file that was needed, whether or not it could be read.
  std::vector<std::string> files;
  /// By path, of the text of each rule file that was read.
  std::map<std::string, std::string> checksums;
};

/// The result may be used only if no error was reported. List files are found beside `path`.
RuleSet parse_rules(const std::string& text, const std::string& path, LoadReport& report);
RuleSet load_rules(const std::string& path, LoadReport& report);

/// These throw an Error that lists every fault.
RuleSet parse_rules(const std::string& text, const std::string& path);
std::vector<RuleSet> load_rules(std::span<const std::string> paths);

}  // namespace riddle
