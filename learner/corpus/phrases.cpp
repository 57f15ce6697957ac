#include "learner/corpus/phrases.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"

namespace riddle {
namespace {

template <class Visit>
void for_each_pair(const WordSequence& words, const Visit& visit) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] != kNoWord && words[i] != kNoWord) {
      visit(words[i - 1], words[i], hash_of(std::uint64_t{words[i - 1]} << 32 | words[i], 0));
    }
  }
}

// Most pairs occur once. A byte for each hash rules them out without storing them.
class RoughCounts {
 public:
  explicit RoughCounts(const std::vector<WordSequence>& sequences) {
    std::size_t words = 1;
    for (const WordSequence& sequence : sequences) words += sequence.size();
    counts_.resize(std::bit_ceil(words));
    for (const WordSequence& sequence : sequences) {
      for_each_pair(sequence, [&](std::uint32_t, std::uint32_t, std::uint64_t hash) {
        std::uint8_t& count = counts_[slot(hash)];
        if (count < UINT8_MAX) ++count;
      });
    }
  }

  bool may_reach(std::uint64_t hash, std::size_t count) const {
    return counts_[slot(hash)] >= std::min<std::size_t>(count, UINT8_MAX);
  }

 private:
  std::size_t slot(std::uint64_t hash) const { return (hash >> 24) & (counts_.size() - 1); }

  std::vector<std::uint8_t> counts_;
};

}  // namespace

std::vector<std::pair<std::uint32_t, std::uint32_t>> replace_by_shared_pairs(
    std::vector<WordSequence>& sequences, std::size_t min_messages) {
  struct Pair {
    std::uint32_t first;
    std::uint32_t second;
    std::uint32_t messages = 0;
    std::uint32_t last_message = kNoWord;
  };
  const RoughCounts rough(sequences);
  std::vector<Pair> pairs;
  HashIndex known;
  WordSequence found;
  for (std::uint32_t message = 0; message < sequences.size(); ++message) {
    found.clear();
    for_each_pair(sequences[message], [&](std::uint32_t first, std::uint32_t second,
                                          std::uint64_t hash) {
      if (!rough.may_reach(hash, min_messages)) return;
      const std::uint32_t id = known.find_or_add(hash, static_cast<std::uint32_t>(pairs.size()));
      if (id == pairs.size()) pairs.push_back({first, second});
      if (std::exchange(pairs[id].last_message, message) == message) return;
      ++pairs[id].messages;
      found.push_back(id);
    });
    sequences[message] = found;
  }

  std::vector<std::pair<std::uint32_t, std::uint32_t>> shared;
  std::vector<std::uint32_t> renumbered;
  for (const Pair& pair : pairs) {
    const bool kept = pair.messages >= min_messages;
    renumbered.push_back(kept ? static_cast<std::uint32_t>(shared.size()) : kNoWord);
    if (kept) shared.emplace_back(pair.first, pair.second);
  }
  for (WordSequence& sequence : sequences) {
    for (std::uint32_t& id : sequence) id = renumbered[id];
    std::erase(sequence, kNoWord);
  }
  return shared;
}

}  // namespace riddle
