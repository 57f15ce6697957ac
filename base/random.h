// Seeded random numbers, for the learners and the property tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>

namespace riddle {

/// The same seed gives the same numbers everywhere, which the standard's distributions do not
/// promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t bound) { return engine_() % bound; }
  /// From 0 up to, but not including, 1.
  double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  bool chance(double probability) { return fraction() < probability; }

  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(items.size())];
  }

  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace riddle
