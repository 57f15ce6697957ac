// The share of capitals in a text.
#pragma once

#include <unicode/uchar.h>

#include <cmath>
#include <cstddef>
#include <string_view>

#include "base/strings.h"
#include "mail/text/byte_loops.h"

namespace riddle {

/// Measures how much of a text is in capitals.
class Capitals {
 public:
  void add(std::string_view text) {
    auto [upper, lower] = fastest_loops().count_case(text);
    for (std::size_t i = ascii_prefix(text); i < text.size(); i += ascii_prefix(text.substr(i))) {
      const auto category = u_charType(next_character(text, i));
      upper += category == U_UPPERCASE_LETTER ? 1 : 0;
      lower += category == U_LOWERCASE_LETTER ? 1 : 0;
    }
    capitals_ += upper;
    letters_ += upper + lower;
  }

  /// To three decimals, and 0 without letters.
  double share() const {
    if (letters_ == 0) return 0;
    return std::round(1000 * static_cast<double>(capitals_) / static_cast<double>(letters_)) / 1000;
  }

 private:
  std::size_t capitals_ = 0;
  std::size_t letters_ = 0;
};

}  // namespace riddle
