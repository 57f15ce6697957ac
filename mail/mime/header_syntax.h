// Quoted strings and comments, which all structured headers share (RFC 5322, 3.2).
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace riddle {

/// Removes the quoted string or nested comment that `text` starts with, and returns its content.
/// One that is never closed runs to the end.
inline std::string take_enclosed(std::string_view& text) {
  const bool comment = text.front() == '(';
  std::string content;
  std::size_t depth = 1;
  std::size_t i = 1;
  while (i < text.size()) {
    const char c = text[i++];
    if (c == '\\' && i < text.size()) {
      content += text[i++];
      continue;
    }
    if (comment && c == '(') ++depth;
    if (c == (comment ? ')' : '"') && --depth == 0) break;
    content += c;
  }
  text.remove_prefix(i);
  return content;
}

/// Removes and returns what `text` has before the first of one or two `stops`, without its comments
/// and with quoted strings unquoted. The stop stays in `text`.
inline std::string take_until(std::string_view& text, std::string_view stops) {
  std::string taken;
  const auto is_stop = [&](char c) { return c == stops.front() || c == stops.back(); };
  while (!text.empty() && !is_stop(text.front())) {
    if (text.front() == '"') {
      taken += take_enclosed(text);
    } else if (text.front() == '(') {
      take_enclosed(text);
      taken += ' ';
    } else {
      const auto* end =
          std::ranges::find_if(text, [&](char c) { return is_stop(c) || c == '"' || c == '('; });
      taken.append(text.begin(), end);
      text = {end, text.end()};
    }
  }
  return taken;
}

}  // namespace riddle
