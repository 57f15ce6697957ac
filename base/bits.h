// A bit set whose size is chosen at run time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace riddle {

/// A set of the numbers below a fixed size.
class Bits {
 public:
  explicit Bits(std::size_t size = 0) : words_((size + 63) / 64) {}

  bool has(std::size_t index) const { return ((words_[index / 64] >> (index % 64)) & 1) != 0; }
  void add(std::size_t index) { words_[index / 64] |= std::uint64_t{1} << (index % 64); }
  void remove(std::size_t index) { words_[index / 64] &= ~(std::uint64_t{1} << (index % 64)); }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t rest = words_[i]; rest != 0; rest &= rest - 1) {
        visit(i * 64 + std::countr_zero(rest));
      }
    }
  }

  /// The least member in [`from`, `end`), or `end`.
  std::size_t next(std::size_t from, std::size_t end) const {
    while (from < end) {
      if (const std::uint64_t rest = words_[from / 64] >> (from % 64); rest != 0) {
        const std::size_t found = from + std::countr_zero(rest);
        return found < end ? found : end;
      }
      from = (from / 64 + 1) * 64;
    }
    return end;
  }

  Bits& operator|=(const Bits& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }
  Bits& operator&=(const Bits& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
    return *this;
  }
  Bits& operator-=(const Bits& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
    return *this;
  }
  friend Bits operator&(Bits a, const Bits& b) { return std::move(a &= b); }
  friend Bits operator|(Bits a, const Bits& b) { return std::move(a |= b); }
  friend Bits operator-(Bits a, const Bits& b) { return std::move(a -= b); }
  bool operator==(const Bits&) const = default;

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace riddle
