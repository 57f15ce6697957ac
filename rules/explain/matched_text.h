// The text that made a rule trigger, from the values that a Scan kept.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "rules/match/condition_tester.h"
#include "rules/match/matched_values.h"

namespace riddle {

/// What a literal rule matches whenever it triggers.
std::vector<std::string> literal_matches(const Rule& rule);

/// For the other rules. It remembers what it has compiled, and is for one thread.
class MatchedText {
 public:
  /// The matcher must outlive this.
  explicit MatchedText(const Matcher& matcher) : matcher_(matcher) {}

  /// A short text for each of the rule's first few true conditions. It is not printable yet.
  std::vector<std::string> of(const Matcher::CompiledRule& rule, const MatchedValues& values);

 private:
  std::string quote(const Matcher::Node& node, std::string_view value);

  const Matcher& matcher_;
  /// By a rule's root, its conditions that are not negated.
  std::map<NodeId, std::vector<const Matcher::Node*>> conditions_;
  std::map<ConditionId, ConditionTester> testers_;
};

}  // namespace riddle
