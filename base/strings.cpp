#include "base/strings.h"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace riddle {

std::size_t ascii_prefix(std::string_view text) {
  std::size_t length = 0;
  for (std::array<std::uint64_t, 4> words{}; length + sizeof words <= text.size();
       length += sizeof words) {
    std::memcpy(words.data(), text.data() + length, sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U) != 0) break;
  }
  for (std::uint64_t word = 0; length + sizeof word <= text.size(); length += sizeof word) {
    std::memcpy(&word, text.data() + length, sizeof word);
    if ((word & 0x8080808080808080U) != 0) break;
  }
  // The last word overlaps the one before.
  if (std::uint64_t word = 0; text.size() >= sizeof word && text.size() - length < sizeof word) {
    std::memcpy(&word, text.data() + text.size() - sizeof word, sizeof word);
    if ((word & 0x8080808080808080U) == 0) return text.size();
  }
  while (length < text.size() && is_ascii(text[length])) ++length;
  return length;
}

std::size_t utf8_prefix(std::string_view text) {
  std::size_t valid = ascii_prefix(text);
  for (std::size_t next = valid; next < text.size() && next_character(text, next) >= 0;) {
    valid = next;
  }
  return valid;
}

// ICU's macros narrow integers and branch deeply.
// NOLINTBEGIN
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
int next_character(std::string_view text, std::size_t& position) {
  UChar32 character = 0;
  U8_NEXT(text.data(), position, text.size(), character);
  return character;
}

void append_character(std::string& text, int character) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, character);
  text.append(bytes.data(), length);
}
#pragma GCC diagnostic pop
// NOLINTEND

std::size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_utf8_tail);
}

std::string_view truncate(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && is_utf8_tail(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

void make_lower(std::string& text) {
  constexpr std::uint64_t kEach = 0x0101010101010101U;
  std::size_t done = 0;
  for (std::uint64_t word = 0; done + sizeof word <= text.size(); done += sizeof word) {
    std::memcpy(&word, text.data() + done, sizeof word);
    // The two sums differ in the top bit of each byte from A to Z.
    const std::uint64_t low_bits = word & 0x7f * kEach;
    const std::uint64_t capitals =
        (low_bits + (0x80 - 'A') * kEach) ^ (low_bits + (0x7f - 'Z') * kEach);
    word |= (capitals & ~word & 0x80 * kEach) >> 2;
    std::memcpy(text.data() + done, &word, sizeof word);
  }
  for (; done < text.size(); ++done) text[done] = to_lower(text[done]);
}

std::string lower(std::string_view text) {
  std::string result(text);
  make_lower(result);
  return result;
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::vector<std::string_view> words_between(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of(separators), text.size());
    if (length > 0) words.push_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return words;
}

std::string percent_decode(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (std::size_t at = 0; (at = text.find('%')) != std::string_view::npos;) {
    bytes += text.substr(0, at);
    const bool is_escape =
        at + 2 < text.size() && hex_value(text[at + 1]) >= 0 && hex_value(text[at + 2]) >= 0;
    bytes +=
        is_escape ? static_cast<char>(hex_value(text[at + 1]) * 16 + hex_value(text[at + 2])) : '%';
    text.remove_prefix(at + (is_escape ? 3 : 1));
  }
  bytes += text;
  return bytes;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string printable(std::string_view text) {
  constexpr auto kUnprintable = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK;
  static constexpr ByteSet kPlain([](char c) { return is_graphic(c) || c == ' '; });
  std::string result(text.substr(0, kPlain.span(text)));
  for (std::size_t next = result.size(); next < text.size();) {
    const std::size_t start = next;
    const int character = next_character(text, next);
    const std::string_view bytes = text.substr(start, next - start);
    if (character >= 0 && (U_GET_GC_MASK(character) & kUnprintable) == 0) {
      result += bytes;
    } else if (character == '\n') {
      result += "\\n";
    } else if (character == '\t') {
      result += "\\t";
    } else if (character >= 0x80) {
      result += fmt::format("\\u{{{:x}}}", character);
    } else {
      for (const char c : bytes) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kMaxShown = 80;
  return fmt::format("\"{}{}\"", printable(truncate(text, kMaxShown)),
                     text.size() > kMaxShown ? "…" : "");
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  const std::size_t width = b.size() + 1;
  std::vector<std::size_t> table((a.size() + 1) * width);
  const auto at = [&](std::size_t i, std::size_t j) -> auto& { return table[i * width + j]; };
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        at(i, j) = i + j;
        continue;
      }
      const std::size_t replaced = at(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1);
      at(i, j) = std::min({at(i - 1, j) + 1, at(i, j - 1) + 1, replaced});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
      }
    }
  }
  return at(a.size(), b.size());
}

std::string_view closest(std::string_view word, std::span<const std::string_view> choices) {
  const std::string typed = lower(truncate(word, 64));
  std::string_view best;
  std::size_t best_distance = std::max<std::size_t>(1, typed.size() / 3) + 1;
  for (const std::string_view choice : choices) {
    const std::size_t distance = edit_distance(typed, choice);
    if (distance < best_distance) {
      best = choice;
      best_distance = distance;
    }
  }
  return best;
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
  const std::string_view best = closest(word, choices);
  if (!best.empty()) return fmt::format("; did you mean \"{}\"?", best);
  return "; use one of: " + join(choices, ", ");
}

std::string percent(double share) { return fmt::format("{:.2f}%", 100 * share); }

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace riddle
