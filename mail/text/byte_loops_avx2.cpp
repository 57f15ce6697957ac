// The byte loops, 32 bytes at a time.
#include "mail/text/byte_loops.h"

#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>

// Only these functions are built for AVX2, so the program still runs without it.
#define RIDDLE_AVX2 [[gnu::target("avx2,bmi,popcnt")]]

namespace riddle {
namespace {

using Block = __m256i;
using Mask = std::uint32_t;
constexpr std::size_t kBlock = sizeof(Block);

// The block from `at`, filled up with zeros past the end of `text`.
RIDDLE_AVX2 inline Block load(std::string_view text, std::size_t at) {
  if (at + kBlock <= text.size()) [[likely]] {
    return _mm256_loadu_si256(reinterpret_cast<const Block*>(text.data() + at));
  }
  if (at >= text.size()) return _mm256_setzero_si256();
  // Whole groups of four bytes, and then the rest as one more. Copying to memory first would stall.
  const std::size_t size = text.size() - at;
  const Block groups = _mm256_set1_epi32(static_cast<int>(size / 4));
  const Block places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
  const Block whole = _mm256_maskload_epi32(reinterpret_cast<const int*>(text.data() + at),
                                            _mm256_cmpgt_epi32(groups, places));
  std::uint32_t rest = 0;
  for (std::size_t back = 1; back <= 3; ++back) {
    rest = rest << 8 | static_cast<unsigned char>(text[text.size() - std::min(back, size)]);
  }
  rest >>= 8 * (3 - size % 4);
  return whole | (_mm256_set1_epi32(static_cast<int>(rest)) & _mm256_cmpeq_epi32(groups, places));
}

RIDDLE_AVX2 inline Block each(char c) { return _mm256_set1_epi8(c); }
RIDDLE_AVX2 inline Block equal(Block bytes, char c) { return _mm256_cmpeq_epi8(bytes, each(c)); }
RIDDLE_AVX2 inline Mask mask_of(Block truths) { return _mm256_movemask_epi8(truths); }

// Moves `low` to the least signed byte, so that one comparison does.
RIDDLE_AVX2 inline Block between(Block bytes, char low, char high) {
  const Block moved = _mm256_add_epi8(bytes, each(static_cast<char>(0x80 - low)));
  return _mm256_cmpgt_epi8(each(static_cast<char>(0x81 + high - low)), moved);
}

RIDDLE_AVX2 inline Block lowered(Block bytes) {
  return bytes | (between(bytes, 'A', 'Z') & each(0x20));
}

// For each choice among eight bytes, the shuffle that brings the chosen ones to the front.
constexpr auto kPackings = [] {
  std::array<std::uint64_t, 256> packings{};
  for (unsigned chosen = 0; chosen < packings.size(); ++chosen) {
    for (unsigned place = 8; place-- > 0;) {
      if ((chosen >> place & 1) != 0) packings[chosen] = packings[chosen] << 8 | place;
    }
  }
  return packings;
}();

RIDDLE_AVX2 inline char* write_chosen(Block bytes, Mask chosen, char* out) {
  for (std::size_t i = 0; i < 4; ++i, chosen >>= 8) {
    const auto packing = static_cast<long long>(kPackings[chosen & 0xff]);
    _mm_storeu_si64(out, _mm_shuffle_epi8(_mm_cvtsi64_si128(bytes[i]), _mm_cvtsi64_si128(packing)));
    out += std::popcount(chosen & 0xff);
  }
  return out;
}

RIDDLE_AVX2 char* fold(std::string_view text, char* out, bool& after_space) {
  for (std::size_t at = 0; at < text.size(); at += kBlock) {
    const std::size_t size = std::min(kBlock, text.size() - at);
    const Block bytes = load(text, at);
    const Block spaces = equal(bytes, ' ') | between(bytes, '\t', '\r');
    const Mask is_space = mask_of(spaces);
    const Mask shown = is_space | mask_of(between(bytes, '!', '~'));
    if (shown != ~Mask{0} >> (kBlock - size)) {
      // A control character may stand between two spaces.
      out = kPlainLoops.fold(text.substr(at, size), out, after_space);
      continue;
    }
    const Mask repeats = is_space & (is_space << 1 | Mask{after_space});
    after_space = (is_space >> (size - 1) & 1) != 0;
    out = write_chosen(_mm256_blendv_epi8(lowered(bytes), each(' '), spaces), shown ^ repeats, out);
  }
  return out;
}

RIDDLE_AVX2 void mark_words(std::string_view text, WordMasks* out) {
  for (std::size_t at = 0; at < text.size(); at += 2 * kBlock) {
    WordMasks masks;
    for (const std::size_t half : {std::size_t{0}, kBlock}) {
      const Block bytes = load(text, at + half);
      const Block letters = between(bytes | each(0x20), 'a', 'z') | between(bytes, '0', '9');
      masks.letters |= std::uint64_t{mask_of(letters)} << half;
      masks.alone |= std::uint64_t{mask_of(between(bytes, '$', '%'))} << half;
    }
    *out++ = masks;
  }
}

RIDDLE_AVX2 CaseCounts count_case(std::string_view text) {
  CaseCounts counts;
  for (std::size_t at = 0; at < text.size(); at += kBlock) {
    const Block bytes = load(text, at);
    counts.upper += std::popcount(mask_of(between(bytes, 'A', 'Z')));
    counts.lower += std::popcount(mask_of(between(bytes, 'a', 'z')));
  }
  return counts;
}

RIDDLE_AVX2 std::size_t find_either(std::string_view text, char a, char b) {
  for (std::size_t at = 0; at < text.size(); at += kBlock) {
    const Block bytes = load(text, at);
    const Mask found = mask_of(equal(bytes, a) | equal(bytes, b));
    if (found != 0) return std::min(text.size(), at + std::countr_zero(found));
  }
  return text.size();
}

RIDDLE_AVX2 std::size_t find_pair(std::string_view text, char a, char b) {
  for (std::size_t at = 0; at < text.size(); at += kBlock) {
    const Mask found = mask_of(equal(load(text, at), a) & equal(load(text, at + 1), b));
    if (found != 0) return at + std::countr_zero(found);
  }
  return text.size();
}

RIDDLE_AVX2 std::size_t find_link_mark(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); at += kBlock) {
    const Block before = load(text, at - 1) | each(0x20);
    const Block bytes = load(text, at);
    const Mask found = mask_of(equal(bytes, '/') | (equal(bytes, '.') & equal(before, 'w')));
    if (found != 0) return at + std::countr_zero(found);
  }
  return text.size();
}

// Joins each four values of six bits into three bytes. Each half of the result has twelve.
RIDDLE_AVX2 inline Block join_sextets(Block values) {
  const Block pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(1 << 8 | 1 << 6));
  const Block groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 1 << 12));
  const __m128i highest_first = _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0);
  return _mm256_shuffle_epi8(groups, _mm256_broadcastsi128_si256(highest_first));
}

RIDDLE_AVX2 std::size_t decode_base64(std::string_view text, char* out) {
  for (std::size_t at = 0;; at += kBlock, out += kBlock / 4 * 3) {
    const Block bytes = load(text, at);
    // What turns each digit into its value, which is never 0.
    const Block shifts =
        (between(bytes, 'A', 'Z') & each(0 - 'A')) | (between(bytes, 'a', 'z') & each(26 - 'a')) |
        (between(bytes, '0', '9') & each(52 - '0')) | (equal(bytes, '+') & each(62 - '+')) |
        (equal(bytes, '/') & each(63 - '/'));
    const Block joined = join_sextets(_mm256_add_epi8(bytes, shifts));
    _mm256_storeu2_m128i(reinterpret_cast<__m128i*>(out + 12), reinterpret_cast<__m128i*>(out),
                         joined);
    const Mask strays = mask_of(equal(shifts, 0));
    if (strays != 0) return at + std::countr_zero(strays) / 4 * 4;
  }
}

constexpr ByteLoops kAvx2Loops{fold,      mark_words,     count_case,   find_either,
                               find_pair, find_link_mark, decode_base64};

}  // namespace

const ByteLoops* avx2_loops() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? &kAvx2Loops : nullptr;
}

}  // namespace riddle

#else

const riddle::ByteLoops* riddle::avx2_loops() { return nullptr; }

#endif
