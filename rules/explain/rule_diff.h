// What differs between two versions of the rules. Rules are paired by id.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rules/rule.h"

namespace riddle {

/// One key with its two values, as printable text.
struct Change {
  std::string key;
  std::string before;
  std::string after;
};

struct ChangedRule {
  const Rule* rule;
  std::vector<Change> changes;
};

/// Points into the rule sets that were compared.
struct RuleDiff {
  /// By path, where there are more or fewer files than before.
  std::vector<std::string> files_added;
  std::vector<std::string> files_removed;
  /// Of mode, default, weights and bias, in the other files; and of any settings that were
  /// compared.
  std::vector<Change> settings;
  std::vector<const Rule*> added;
  std::vector<const Rule*> removed;
  std::vector<ChangedRule> changed;

  bool empty() const {
    return files_added.empty() && files_removed.empty() && settings.empty() && added.empty() &&
           removed.empty() && changed.empty();
  }
};

/// A rule of a list that has moved past others counts as changed, in the key `position`.
/// Counts and coverage decide nothing, and are not compared.
RuleDiff diff_rules(std::span<const RuleSet> before, std::span<const RuleSet> after);

/// A sentence for each file that was added or removed.
std::vector<std::string> file_changes(const RuleDiff& diff);

}  // namespace riddle
