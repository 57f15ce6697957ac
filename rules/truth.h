// Kleene's three-valued logic: "could not evaluate" is not "no match".
#pragma once

#include <cstdint>

namespace riddle {

/// Ordered so that `and` is the least of its parts, and `or` the greatest.
enum class Truth : std::uint8_t { no, unknown, yes };

constexpr Truth operator!(Truth truth) {
  return static_cast<Truth>(static_cast<int>(Truth::yes) - static_cast<int>(truth));
}

}  // namespace riddle
