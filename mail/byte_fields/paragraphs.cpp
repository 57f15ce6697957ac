#include "mail/byte_fields/paragraphs.h"

#include "base/strings.h"

namespace riddle {

std::size_t space_length(std::string_view text) {
  if (text.starts_with("\u00a0")) return 2;
  return !text.empty() && is_space(text.front()) ? 1 : 0;
}

void Paragraphs::feed(std::string_view text) {
  static constexpr ByteSet kInWord([](char c) { return !is_space(c) && c != '\xc2'; });
  while (!text.empty()) {
    std::size_t length = space_length(text);
    if (length > 0) {
      take_space(text.front());
    } else {
      length = 1 + kInWord.span(text.substr(1));
      end_spaces();
      append(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
}

void Paragraphs::finish() {
  end_spaces();
  if (!paragraph_.empty()) found_(paragraph_);
  paragraph_.clear();
}

void Paragraphs::take_space(char c) {
  if (c == '\n') ++spaces_.line_ends;
  (spaces_.line_ends == 0 ? spaces_.before_lines : spaces_.after_lines) = c != '\n';
}

void Paragraphs::end_spaces() {
  const Spaces spaces = std::exchange(spaces_, {});
  if (spaces.line_ends < 2) {
    if (spaces.before_lines || spaces.line_ends == 1) append(" ");
    return;
  }
  append(spaces.before_lines ? " \n" : "\n");
  found_(paragraph_);
  paragraph_ = spaces.after_lines ? " " : "";
}

void Paragraphs::append(std::string_view text) {
  paragraph_ += text;
  std::string_view rest = paragraph_;
  while (rest.size() > kMaxBytes) {
    const std::size_t space = rest.substr(0, kMaxBytes + 1).rfind(' ');
    const std::size_t length = space == std::string_view::npos ? kMaxBytes : space + 1;
    found_(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  paragraph_.erase(0, paragraph_.size() - rest.size());
}

}  // namespace riddle
