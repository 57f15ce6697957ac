// The loops that every byte of text goes through. Each has a plain form, which defines it, and one
// with vector instructions, which is used if the processor has them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace riddle {

/// A loop may write this many bytes past the end of its result.
constexpr std::size_t kLoopSlack = 32;

struct CaseCounts {
  std::size_t upper = 0;
  std::size_t lower = 0;

  bool operator==(const CaseCounts&) const = default;
};

/// A bit for each of 64 bytes, the first lowest.
struct WordMasks {
  /// ASCII letters and digits.
  std::uint64_t letters = 0;
  /// `$` and `%`.
  std::uint64_t alone = 0;

  bool operator==(const WordMasks&) const = default;
};

struct ByteLoops {
  /// Writes ASCII `text` in lower case, without control characters, and with each run of white
  /// space as one space, or as none `after_space`. Returns the end of what it wrote.
  char* (*fold)(std::string_view text, char* out, bool& after_space);
  /// Fills one element for each 64 bytes, or part of them.
  void (*mark_words)(std::string_view text, WordMasks* out);
  /// Of ASCII letters.
  CaseCounts (*count_case)(std::string_view text);
  /// The place of the first `a` or `b`, or the size.
  std::size_t (*find_either)(std::string_view text, char a, char b);
  /// The place of the first `a` that `b` follows, or the size. `b` is not NUL.
  std::size_t (*find_pair)(std::string_view text, char a, char b);
  /// The place of the first slash, or dot after a `w` or `W`, that is not the first byte; or the
  /// size.
  std::size_t (*find_link_mark)(std::string_view text);
  /// Decodes groups of four digits, up to the first that is not one. Returns the bytes read.
  std::size_t (*decode_base64)(std::string_view text, char* out);
};

extern const ByteLoops kPlainLoops;
/// Null unless the processor has AVX2.
const ByteLoops* avx2_loops();

inline const ByteLoops& fastest_loops() {
  static const ByteLoops kFastest = avx2_loops() == nullptr ? kPlainLoops : *avx2_loops();
  return kFastest;
}

constexpr std::uint8_t kNotBase64 = 64;
std::uint8_t base64_value(char c);

}  // namespace riddle
