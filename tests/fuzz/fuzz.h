// What the libFuzzer targets share. Each is a function that aborts when a promise is broken.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/hash.h"
#include "base/random.h"

namespace riddle {

void fuzz(std::string_view input);

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", promise);
  std::abort();
}

/// Gives `input` to `feed` in short pieces, the same ones on every run.
template <class Feed>
void in_pieces(std::string_view input, const Feed& feed) {
  Random random(hash_of(input));
  while (!input.empty()) {
    const std::string_view piece = input.substr(0, 1 + random.below(60));
    feed(piece);
    input.remove_prefix(piece.size());
  }
}

}  // namespace riddle
