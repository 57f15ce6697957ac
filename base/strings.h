// ASCII helpers for protocol syntax, and the wording of messages.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_alpha(char c) { return is_upper(c) || is_lower(c); }
constexpr bool is_alnum(char c) { return is_alpha(c) || is_digit(c); }
constexpr bool is_graphic(char c) { return c > ' ' && c < 0x7f; }
constexpr bool is_utf8_tail(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr bool contains(std::string_view text, std::string_view part) {
  return (part.size() == 1 ? text.find(part.front()) : text.find(part)) != std::string_view::npos;
}
constexpr bool is_one_of(char c, std::string_view set) {
  // For a few bytes this is quicker than `find`, which calls memchr.
  return std::ranges::count(set, c) != 0;
}

/// A set of bytes that takes one look-up to test.
class ByteSet {
 public:
  template <class Test>
  explicit constexpr ByteSet(Test is_member) {
    for (std::size_t i = 0; i < members_.size(); ++i) members_[i] = is_member(static_cast<char>(i));
  }

  constexpr bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }
  /// How many bytes at the start of `text` are members.
  constexpr std::size_t span(std::string_view text) const {
    std::size_t length = 0;
    while (length < text.size() && has(text[length])) ++length;
    return length;
  }

 private:
  std::array<bool, 256> members_{};
};

/// The value of a hexadecimal digit, or -1.
constexpr int hex_value(char c) {
  if (is_digit(c)) return c - '0';
  const char letter = to_lower(c);
  return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/// How many bytes at the start of `text` are ASCII.
std::size_t ascii_prefix(std::string_view text);
inline bool is_ascii(std::string_view text) { return ascii_prefix(text) == text.size(); }

/// How many bytes at the start of `text` are valid UTF-8.
std::size_t utf8_prefix(std::string_view text);

/// Decodes the character at `position` and steps past it. Negative if it is not valid UTF-8.
int next_character(std::string_view text, std::size_t& position);
void append_character(std::string& text, int character);
std::size_t count_characters(std::string_view text);

/// At most `bytes` bytes from the start of `text`, never cutting a character.
std::string_view truncate(std::string_view text, std::size_t bytes);

void make_lower(std::string& text);
std::string lower(std::string_view text);
constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}
constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}
/// Removes `prefix` from the start of `text`, and returns whether it was there.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool is_there = text.starts_with(prefix);
  if (is_there) text.remove_prefix(prefix.size());
  return is_there;
}
/// Removes the first line of `text`, and returns it without its line end.
std::string_view take_line(std::string_view& text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Unlike `split`, it gives no empty pieces.
std::vector<std::string_view> words_between(std::string_view text, std::string_view separators);
std::string percent_decode(std::string_view text);

template <class Strings>
std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  std::string_view gap;
  for (const auto& part : parts) {
    joined.append(gap).append(part);
    gap = separator;
  }
  return joined;
}

/// A decimal number that is the whole of `text`, and that the type can hold.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// A finite decimal number that is the whole of `text`.
std::optional<double> parse_number(std::string_view text);

/// `text` made safe for a terminal or a log: one line of valid UTF-8, with control characters,
/// invisible characters and stray bytes written as escapes.
std::string printable(std::string_view text);

/// `text` in double quotes, printable and cut to a length that suits a message.
std::string in_quotes(std::string_view text);

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The choice that `word` is most likely a typing error for; empty if none is close.
std::string_view closest(std::string_view word, std::span<const std::string_view> choices);

/// `; did you mean "x"?` for a choice close to `word`, else `; use one of: …`.
std::string suggest(std::string_view word, std::span<const std::string_view> choices);

/// "12.50%" for 0.125.
std::string percent(double share);

/// "1 rule", "2 rules".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace riddle
