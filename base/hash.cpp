#include "base/hash.h"

#include <fmt/core.h>

// Through the shared library, the call would cost as much as hashing a word.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace riddle {

std::uint64_t hash_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::string checksum_of(std::string_view content) {
  return fmt::format("xxh3:{:016x}", hash_of(content));
}

}  // namespace riddle
