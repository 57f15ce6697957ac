// The field `digest`, by which a rule can name one message and the copies of it that are sent
// again.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/hash.h"

namespace riddle {

/// Rule files store it, so it must be the same in every release.
class Digest {
 public:
  enum class Of : std::uint8_t { from_domain, subject, body };

  /// In any chunks. White space is left out, since MTAs change it.
  void add(Of part, std::string_view text) {
    std::uint64_t hash = parts_[static_cast<std::size_t>(part)];
    for (const unsigned char byte : text) {
      if (byte > ' ') hash = hash_of(hash, byte);
    }
    parts_[static_cast<std::size_t>(part)] = hash;
  }

  std::string text() const {
    return fmt::format("{:016x}", hash_of(hash_of(parts_[0], parts_[1]), parts_[2]));
  }

 private:
  std::array<std::uint64_t, 3> parts_{};
};

}  // namespace riddle
