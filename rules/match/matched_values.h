// The values in which conditions came true, kept while a message streams by, so that the text that
// matched can be found later and on another thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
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

/// Points into a MatchedValueNotes, or into a copy of its two parts.
struct MatchedValues {
  struct Place {
    ConditionId condition;
    std::uint32_t begin;
    std::uint32_t size;
  };

  /// Nothing if none was kept.
  std::optional<std::string_view> find(ConditionId condition) const;

  std::string_view text;
  std::span<const Place> places;
};

/// Its memory is bounded: past that, conditions go without a value.
class MatchedValueNotes {
 public:
  /// `wanted` must outlive the notes.
  explicit MatchedValueNotes(const Bits& wanted) : wanted_(wanted) {}

  /// A long value comes in pieces, and `before` is the end of those so far.
  void note(ConditionId condition, std::string_view before, std::string_view value);
  MatchedValues values() const { return {text_, places_}; }

 private:
  const Bits& wanted_;
  std::string text_;
  std::vector<MatchedValues::Place> places_;
};

}  // namespace riddle
