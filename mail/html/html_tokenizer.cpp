#include "mail/html/html_tokenizer.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/text/byte_loops.h"
#include "mail/text/url.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxTagNameLength = 64;

// Appends while there is room. The few bytes over `limit` let `truncate` find a clean cut later.
void append_bounded(std::string& to, std::string_view text, std::size_t limit) {
  const std::size_t room = limit + 4;
  if (to.size() < room) to += text.substr(0, room - to.size());
}

constexpr ByteSet kInTagName([](char c) { return !is_space(c) && c != '/' && c != '>'; });
constexpr ByteSet kInAttributeName([](char c) { return kInTagName.has(c) && c != '='; });
constexpr ByteSet kInBareValue([](char c) { return !is_space(c) && c != '&' && c != '>'; });

std::size_t append_name(std::string& name, std::string_view html, const ByteSet& in_name) {
  std::size_t length = 0;
  for (; length < html.size() && in_name.has(html[length]); ++length) {
    if (name.size() < kMaxTagNameLength + 4) name += to_lower(html[length]);
  }
  return length;
}

// Elements whose content is neither markup nor shown.
bool holds_raw_text(std::string_view tag) {
  return tag == "script" || tag == "style" || tag == "title";
}

}  // namespace

// Most steps take a few bytes, so a call for each would cost more than the step.
[[gnu::flatten]] void HtmlTokenizer::feed(std::string_view html) {
  while (!html.empty()) html.remove_prefix(step(html));
}

bool HtmlTokenizer::finish() {
  if (state_ == State::entity) end_entity('\0');
  if (state_ == State::tag_open) listener_.characters("<");
  const bool complete = state_ == State::text || state_ == State::tag_open;
  state_ = State::text;
  return complete;
}

std::size_t HtmlTokenizer::step(std::string_view html) {
  const char c = html.front();
  switch (state_) {
    case State::text:
      return read_text(html);
    case State::entity:
    case State::value_entity:
      return read_entity(html);
    case State::tag_open:
    case State::end_tag_open:
      return read_tag_open(c);
    case State::tag_name:
      return read_tag_name(html);
    case State::before_attribute:
    case State::after_attribute_name:
      return read_between_attributes(c);
    case State::attribute_name:
      return read_attribute_name(html);
    case State::before_value:
      if (is_space(c)) return 1;
      quote_ = c == '"' || c == '\'' ? c : '\0';
      state_ = State::value;
      return quote_ == '\0' ? 0 : 1;
    case State::value:
      return read_value(html);
    case State::declaration:
      return read_declaration(c);
    case State::bogus_comment:
      if (c == '>') state_ = State::text;
      return 1;
    case State::comment:
      return read_comment(html);
    case State::raw_text:
      return read_raw_text(html);
  }
  return 1;
}

std::size_t HtmlTokenizer::read_text(std::string_view html) {
  const std::size_t length = fastest_loops().find_either(html, '<', '&');
  if (length > 0) listener_.characters(html.substr(0, length));
  if (length == html.size()) return length;
  state_ = html[length] == '<' ? State::tag_open : State::entity;
  entity_.begin();
  return length + 1;
}

std::size_t HtmlTokenizer::read_entity(std::string_view html) {
  std::size_t length = 0;
  while (length < html.size() && entity_.take(html[length])) ++length;
  if (length < html.size()) end_entity(html[length]);
  return length;
}

void HtmlTokenizer::end_entity(char next) {
  const bool in_value = state_ == State::value_entity;
  std::string text;
  entity_.finish(next, in_value, text);
  if (in_value) {
    append_bounded(value_, text, kMaxUrlLength);
  } else {
    listener_.characters(text);
  }
  state_ = in_value ? State::value : State::text;
}

std::size_t HtmlTokenizer::read_tag_open(char c) {
  closing_ = state_ == State::end_tag_open;
  if (is_alpha(c)) {
    tag_.clear();
    state_ = State::tag_name;
    return 0;
  }
  if (closing_ || c == '?') {
    state_ = State::bogus_comment;
    return 0;
  }
  if (c == '/' || c == '!') {
    state_ = c == '/' ? State::end_tag_open : State::declaration;
    matched_ = 0;
    return 1;
  }
  listener_.characters("<");
  state_ = State::text;
  return 0;
}

std::size_t HtmlTokenizer::read_tag_name(std::string_view html) {
  const std::size_t length = append_name(tag_, html, kInTagName);
  if (length < html.size()) state_ = State::before_attribute;
  return length;
}

std::size_t HtmlTokenizer::read_between_attributes(char c) {
  if (is_space(c)) return 1;
  if (state_ == State::after_attribute_name) {
    if (c == '=') {
      state_ = State::before_value;
      return 1;
    }
    end_attribute();
  }
  if (c == '>') {
    end_of_tag();
  } else if (c != '/') {
    attribute_.clear();
    attribute_ += to_lower(c);
    value_.clear();
    state_ = State::attribute_name;
  }
  return 1;
}

std::size_t HtmlTokenizer::read_attribute_name(std::string_view html) {
  const std::size_t length = append_name(attribute_, html, kInAttributeName);
  if (length < html.size()) state_ = State::after_attribute_name;
  return length;
}

std::size_t HtmlTokenizer::read_value(std::string_view html) {
  const std::size_t length =
      quote_ == '\0' ? kInBareValue.span(html) : fastest_loops().find_either(html, '&', quote_);
  append_bounded(value_, html.substr(0, length), kMaxUrlLength);
  if (length == html.size()) return length;
  if (html[length] == '&') {
    entity_.begin();
    state_ = State::value_entity;
    return length + 1;
  }
  end_attribute();
  return quote_ == '\0' ? length : length + 1;
}

void HtmlTokenizer::end_attribute() {
  if (!closing_) {
    listener_.attribute(truncate(attribute_, kMaxTagNameLength), truncate(value_, kMaxUrlLength));
  }
  state_ = State::before_attribute;
}

void HtmlTokenizer::end_of_tag() {
  const std::string_view name = truncate(tag_, kMaxTagNameLength);
  if (closing_) {
    listener_.end_tag(name);
  } else {
    listener_.start_tag(name);
  }
  state_ = !closing_ && holds_raw_text(name) ? State::raw_text : State::text;
  matched_ = 0;
}

std::size_t HtmlTokenizer::read_declaration(char c) {
  if (c != '-') {
    state_ = State::bogus_comment;
    return 0;
  }
  // The two dashes that open a comment can also close it, as in `<!-->`.
  if (++matched_ == 2) state_ = State::comment;
  comment_is_new_ = true;
  return 1;
}

// `matched_` is the number of dashes just seen, up to 2, or 3 after `--!`.
std::size_t HtmlTokenizer::read_comment(std::string_view html) {
  for (std::size_t i = 0; i < html.size(); ++i) {
    const char c = html[i];
    if (c == '>' && matched_ >= 2) {
      state_ = State::text;
      return i + 1;
    }
    if (c == '-') {
      matched_ = matched_ == 1 || matched_ == 2 ? 2 : 1;
    } else {
      matched_ = c == '!' && matched_ == 2 && !comment_is_new_ ? 3 : 0;
    }
    comment_is_new_ = false;
  }
  return html.size();
}

std::size_t HtmlTokenizer::read_raw_text(std::string_view html) {
  const std::string end = "</" + tag_;
  for (std::size_t i = 0; i < html.size(); ++i) {
    const char c = to_lower(html[i]);
    if (matched_ == end.size() && (is_space(c) || c == '/' || c == '>')) {
      closing_ = true;
      state_ = State::before_attribute;
      return i;
    }
    if (matched_ < end.size() && c == end[matched_]) {
      ++matched_;
    } else {
      matched_ = c == '<' ? 1 : 0;
    }
  }
  return html.size();
}

}  // namespace riddle
