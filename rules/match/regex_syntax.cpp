#include "rules/match/regex_syntax.h"

#include <algorithm>
#include <charconv>

#include "base/strings.h"

namespace riddle {
namespace {

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

std::size_t escape_length(std::string_view text) {
  if (text.size() < 3) return text.size();
  const char kind = text[1];
  if (kind == 'Q') return length_through(text, "\\E", 2);
  if (is_one_of(kind, "xopPgk") && text[2] == '{') return length_through(text, "}", 3);
  if (kind == 'c') return 3;
  std::size_t length = 2;
  const auto goes_on = [&](char c) {
    return kind == 'x' ? hex_value(c) >= 0 : (is_digit(kind) || kind == 'g') && is_digit(c);
  };
  while (length < std::min<std::size_t>(text.size(), 4) && goes_on(text[length])) ++length;
  return length;
}

std::size_t class_length(std::string_view text) {
  const std::size_t first = text.starts_with("[^") ? 2 : 1;
  std::size_t at = first;
  while (at < text.size() && (text[at] != ']' || at == first)) {
    const std::string_view rest = text.substr(at);
    const std::size_t name_end = rest.starts_with("[:") ? rest.substr(0, 12).find(":]", 2) : 0;
    if (name_end != 0 && name_end != std::string_view::npos) {
      at += name_end + 2;
    } else {
      at += rest.starts_with('\\') ? escape_length(rest) : 1;
    }
  }
  return std::min(at + 1, text.size());
}

std::size_t item_length(std::string_view text) {
  constexpr std::size_t kMaxRepeatBytes = 16;
  if (text.front() == '\\') return escape_length(text);
  if (text.front() == '[') return class_length(text);
  if (text.front() != '{') return 1;
  const std::size_t length = length_through(text.substr(0, kMaxRepeatBytes), "}", 1);
  return repeats_in(text.substr(0, length)) ? length : 1;
}

}  // namespace

std::string_view first_item_of(std::string_view regex) {
  return regex.empty() ? regex : regex.substr(0, item_length(regex));
}

std::vector<std::string_view> regex_items(std::string_view regex) {
  std::vector<std::string_view> items;
  while (!regex.empty()) {
    items.push_back(first_item_of(regex));
    regex.remove_prefix(items.back().size());
  }
  return items;
}

std::optional<Repeats> repeats_in(std::string_view item) {
  if (!item.starts_with('{') || !item.ends_with('}') || std::ranges::none_of(item, is_digit))
    return std::nullopt;
  Repeats repeats;
  const char* next = std::from_chars(item.begin() + 1, item.end(), repeats.least).ptr;
  if (*next == ',') {
    next = std::from_chars(next + 1, item.end(), repeats.most).ptr;
  } else {
    repeats.most = repeats.least;
  }
  return next + 1 == item.end() ? std::optional(repeats) : std::nullopt;
}

bool is_repeat(std::string_view item) {
  return item == "*" || item == "+" || item == "?" || repeats_in(item);
}

std::string escape_regex(std::string_view text) {
  std::string regex;
  for (const char c : text) {
    if (is_one_of(c, "\\^$.|?*+()[]{}")) regex += '\\';
    regex += c == '\0' ? "\\x00" : std::string(1, c);
  }
  return regex;
}

}  // namespace riddle
