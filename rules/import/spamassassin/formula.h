// The Perl expressions of `meta` and `if`. They are parsed, and never run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

struct Formula {
  enum class Kind : std::uint8_t { number, name, call, operation };

  Kind kind = Kind::number;
  double number = 0;
  /// The name, the function or the operator.
  std::string text;
  /// One for a call and for a sign such as `!`, and else two.
  std::vector<Formula> operands;
};

/// Throws Error.
Formula parse_formula(std::string_view text);

}  // namespace riddle
