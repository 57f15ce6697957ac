// Finds the pairs of words that several messages share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>
#include <vector>

namespace riddle {

using WordSequence = std::pmr::vector<std::uint32_t>;

/// Stands in a sequence wherever the words on either side must not form a phrase.
constexpr std::uint32_t kNoWord = UINT32_MAX;

/// Returns the pairs of neighbouring words that are in at least `min_messages` sequences, and
/// replaces each sequence by the numbers of the pairs in it, each once.
std::vector<std::pair<std::uint32_t, std::uint32_t>> replace_by_shared_pairs(
    std::vector<WordSequence>& sequences, std::size_t min_messages);

}  // namespace riddle
