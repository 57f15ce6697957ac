// One condition against one value. Far slower than a Scan, but it tells where the match is.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "base/net/network.h"
#include "rules/match/pattern_set.h"
#include "rules/rule.h"

namespace riddle {

class ConditionTester {
 public:
  /// `condition` must outlive the tester.
  explicit ConditionTester(const Condition& condition);

  const Condition& condition() const { return condition_; }
  /// In comparable form.
  const std::vector<std::string>& operands() const { return operands_; }
  bool has_wildcards() const { return !wildcards_.empty(); }

  /// The part of a value in comparable form that satisfies the condition.
  std::optional<Span> find(std::string_view value) const;
  /// Like `find`, but quicker for a regex.
  bool holds(std::string_view value) const;

 private:
  bool holds_for_whole(std::string_view value) const;
  std::optional<Span> find_phrase(std::string_view value) const;
  std::optional<Span> find_regex(std::string_view value) const;

  const Condition& condition_;
  std::vector<std::string> operands_;
  /// For `has`, the phrases by their first word; otherwise the operands, as a set.
  StringTable<std::vector<std::vector<std::string>>> by_start_;
  std::vector<std::string> substrings_;
  std::vector<std::string> wildcards_;
  std::vector<Network> networks_;
  std::optional<PatternSet> regexes_;
  /// For a byte field, in place of all the above.
  std::vector<BacktrackingRegex> on_bytes_;
};

}  // namespace riddle
