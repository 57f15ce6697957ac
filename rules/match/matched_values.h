// The values in which conditions came true, kept while a message streams by, so that the text that
// matched can be found later and on another thread.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/bits.h"
#include "rules/match/matcher.h"

namespace riddle {

/// Whether a rule that triggers has matched just the operands that it spells out.
bool is_literal(const Rule& rule);

/// Those that test text, in the rules that are not literal.
Bits conditions_to_quote(const Matcher& matcher);

/// Its memory is bounded: past that, conditions go without a value.
class MatchedValues {
 public:
  MatchedValues() = default;
  /// `wanted` must outlive the last call of `note`.
  explicit MatchedValues(const Bits& wanted) : wanted_(&wanted) {}

  /// A long value comes in pieces, and `before` is the end of those so far.
  void note(ConditionId condition, std::string_view before, std::string_view value);
  /// Null if none was kept.
  const std::string* find(ConditionId condition) const;
  std::size_t bytes() const { return bytes_; }

 private:
  const Bits* wanted_ = nullptr;
  std::vector<std::string> values_;
  std::size_t bytes_ = 0;
  /// Each condition with the place of its value.
  std::vector<std::pair<ConditionId, std::size_t>> places_;
};

}  // namespace riddle
