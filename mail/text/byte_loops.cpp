#include "mail/text/byte_loops.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr auto kBase64Values = [] {
  constexpr std::string_view kAlphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> values{};
  values.fill(kNotBase64);
  std::uint8_t value = 0;
  for (const char c : kAlphabet) values[c] = value++;
  return values;
}();

// Zero for the control characters, which are dropped.
constexpr auto kFolded = [] {
  std::array<char, 128> table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    const auto c = static_cast<char>(i);
    if (is_graphic(c)) table[i] = to_lower(c);
    if (is_space(c)) table[i] = ' ';
  }
  return table;
}();

char* fold(std::string_view text, char* out, bool& after_space) {
  bool was_space = after_space;
  // Spaces come at random, so this writes every byte and does not branch on them.
  for (const char c : text) {
    const char folded = kFolded[c & 0x7f];
    if (folded == 0) continue;
    const bool space = folded == ' ';
    *out = folded;
    out += 1 - (static_cast<int>(space) & static_cast<int>(was_space));
    was_space = space;
  }
  after_space = was_space;
  return out;
}

void mark_words(std::string_view text, WordMasks* out) {
  std::fill_n(out, (text.size() + 63) / 64, WordMasks{});
  for (std::size_t i = 0; i < text.size(); ++i) {
    out[i / 64].letters |= std::uint64_t{is_alnum(text[i])} << (i % 64);
    out[i / 64].alone |= std::uint64_t{text[i] == '$' || text[i] == '%'} << (i % 64);
  }
}

CaseCounts count_case(std::string_view text) {
  CaseCounts counts;
  for (const char c : text) {
    counts.upper += is_upper(c) ? 1 : 0;
    counts.lower += is_lower(c) ? 1 : 0;
  }
  return counts;
}

std::size_t find_either(std::string_view text, char a, char b) {
  return std::ranges::find_if(text, [&](char c) { return c == a || c == b; }) - text.begin();
}

std::size_t find_pair(std::string_view text, char a, char b) {
  const std::array pair{a, b};
  return std::min(text.size(), text.find({pair.data(), pair.size()}));
}

std::size_t find_link_mark(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '/' || (text[i] == '.' && to_lower(text[i - 1]) == 'w')) return i;
  }
  return text.size();
}

std::size_t decode_base64(std::string_view text, char* out) {
  std::size_t used = 0;
  for (; used + 4 <= text.size(); used += 4) {
    std::uint32_t bits = 0;
    for (const char c : text.substr(used, 4)) {
      if (base64_value(c) == kNotBase64) return used;
      bits = bits << 6 | base64_value(c);
    }
    for (const unsigned shift : {16, 8, 0}) *out++ = static_cast<char>(bits >> shift);
  }
  return used;
}

}  // namespace

const ByteLoops kPlainLoops{fold,      mark_words,     count_case,   find_either,
                            find_pair, find_link_mark, decode_base64};

std::uint8_t base64_value(char c) { return kBase64Values[static_cast<unsigned char>(c)]; }

}  // namespace riddle
