// A few short substrings, found by the shift-and method. Learned rules have only such, and
// Hyperscan would take longer to compile them than to scan a thousand messages.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/match/hits.h"

namespace riddle {

/// Each byte of each literal has a bit, which is set while the text ends in the literal up to
/// there.
class ShortLiterals {
 public:
  using Progress = std::uint64_t;

  /// False if there is no room for it.
  bool add(std::string_view literal, ConditionId condition);

  /// `progress` is 0 at the start of a value.
  void match(std::string_view piece, Progress& progress, Hits& hits) const;

 private:
  std::array<std::uint64_t, 256> places_of_byte_{};
  std::uint64_t firsts_ = 0;
  std::uint64_t lasts_ = 0;
  /// By bit.
  std::vector<ConditionId> conditions_;
};

}  // namespace riddle
