#include "mail/html/css_syntax.h"

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr ByteSet kPlainCss([](char c) { return !is_one_of(c, "\"'\\()[]{};,/"); });

// The place of the last byte of the string or escape that starts at `at`; else `at`.
std::size_t skip_quoted(std::string_view text, std::size_t at) {
  const char first = text[at];
  if (first == '\\') return at + 1;
  if (first != '"' && first != '\'') return at;
  for (++at; at < text.size() && text[at] != first && text[at] != '\n'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return at;
}

}  // namespace

std::size_t find_in_css(std::string_view text, char stop) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    at += kPlainCss.span(text.substr(at));
    if (at == text.size()) break;
    const char c = text[at];
    if (c == stop && depth == 0) return at;
    if (c == '(' || c == '[' || c == '{') ++depth;
    if ((c == ')' || c == ']' || c == '}') && depth > 0) --depth;
    at = skip_quoted(text, at);
  }
  return text.size();
}

std::string without_css_comments(std::string_view text) {
  std::string kept;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    at += kPlainCss.span(text.substr(at));
    if (at == text.size()) break;
    if (text.substr(at).starts_with("/*")) {
      kept.append(text.substr(copied, at - copied)) += ' ';
      at = std::min(text.find("*/", at + 2), text.size() - 2) + 1;
      copied = at + 1;
    } else {
      at = skip_quoted(text, at);
    }
  }
  return kept.append(text.substr(copied));
}

}  // namespace riddle
