// Hashing, and the tables that the hot paths use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/bits.h"

namespace riddle {

/// The same on every machine and in every release.
std::uint64_t hash_of(std::string_view text);

/// Tells accidents, not attacks.
std::string checksum_of(std::string_view content);

/// The hash of the sequence (`first`, `second`).
constexpr std::uint64_t hash_of(std::uint64_t first, std::uint64_t second) {
  const std::uint64_t mixed = (first * 0x9e3779b97f4a7c15U + second + 1) * 0xd1342543de82ef95U;
  return mixed ^ (mixed >> 32);
}

struct StringHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return hash_of(text); }
};

/// A map from strings that can be searched with a string_view.
template <class Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;

/// A flat map from hashes to numbers. Two things with the same 64-bit hash count as one.
class HashIndex {
 public:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  HashIndex() = default;
  /// `slots` is a power of two.
  explicit HashIndex(std::size_t slots) : slots_(slots) {}

  std::uint32_t find(std::uint64_t hash) const { return slots_[locate(hash)].value; }

  /// For a large table, some time before the look-up.
  void prefetch(std::uint64_t hash) const {
    __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]);
  }

  /// The number stored for `hash`, which becomes `value` if there was none.
  std::uint32_t find_or_add(std::uint64_t hash, std::uint32_t value) {
    Slot& slot = slots_[locate(hash)];
    if (slot.value != kAbsent) return slot.value;
    slot = {hash, value};
    if (++size_ * 2 > slots_.size()) grow();
    return value;
  }

 private:
  struct Slot {
    std::uint64_t hash = 0;
    std::uint32_t value = kAbsent;
  };

  std::size_t locate(std::uint64_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = hash & mask;
    while (slots_[index].value != kAbsent && slots_[index].hash != hash) index = (index + 1) & mask;
    return index;
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
      if (slot.value != kAbsent) slots_[locate(slot.hash)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t size_ = 0;
};

/// A flat map from strings, for look-ups that mostly miss. Adding moves the values.
template <class Value>
class StringTable {
 public:
  using Entry = std::pair<std::string, Value>;

  bool empty() const { return entries_.empty(); }
  const std::vector<Entry>& entries() const { return entries_; }

  const Value* find(std::string_view key) const {
    const std::uint32_t at = empty() ? HashIndex::kAbsent : index_.find(hash_of(key));
    return at != HashIndex::kAbsent && entries_[at].first == key ? &entries_[at].second : nullptr;
  }

  Value& operator[](std::string_view key) {
    const auto fresh = static_cast<std::uint32_t>(entries_.size());
    const std::uint32_t at = index_.find_or_add(hash_of(key), fresh);
    if (at == fresh) entries_.emplace_back(key, Value());
    return entries_[at].second;
  }

 private:
  HashIndex index_;
  std::vector<Entry> entries_;
};

/// Rules out most hashes that were never added, with no branch and in little memory.
class HashFilter {
 public:
  bool may_have(std::uint64_t hash) const { return bits_.has(hash >> shift_); }

  void add(std::uint64_t hash) {
    constexpr std::size_t kBitsForEach = 32;
    hashes_.push_back(hash);
    bits_.add(hash >> shift_);
    if (hashes_.size() * kBitsForEach <= std::size_t{1} << (64 - shift_)) return;
    bits_ = Bits(std::size_t{1} << (64 - --shift_));
    for (const std::uint64_t earlier : hashes_) bits_.add(earlier >> shift_);
  }

 private:
  unsigned shift_ = 64 - 9;
  Bits bits_{std::size_t{1} << 9};
  std::vector<std::uint64_t> hashes_;
};

}  // namespace riddle
