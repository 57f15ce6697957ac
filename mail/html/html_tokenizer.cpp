#include "mail/html/html_tokenizer.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "mail/text/byte_loops.h"
#include "mail/text/url.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxTagNameLength = 64;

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

}  // namespace

// Most steps take a few bytes, so a call for each would cost more than the step.
[[gnu::flatten]] void HtmlTokenizer::feed(std::string_view html) {
  const auto take = [&](State state) {
    while (state_ == state && !html.empty()) html.remove_prefix(step(state, html));
  };
  // States mostly come in this order. A processor foresees these branches, but not a switch.
  while (!html.empty()) {
    take(State::text);
    take(State::tag_open);
    take(State::end_tag_open);
    take(State::tag_name);
    take(State::before_attribute);
    while (state_ == State::attribute_name && !html.empty()) {
      take(State::attribute_name);
      take(State::after_attribute_name);
      take(State::before_value);
      take(State::value);
      take(State::before_attribute);
    }
    if (state_ != State::text) take(state_);
  }
}

bool HtmlTokenizer::finish() {
  if (state_ == State::entity) end_entity('\0');
  if (state_ == State::tag_open) listener_.characters("<");
  if (state_ == State::raw_text) listener_.raw_text(std::exchange(held_, {}));
  const bool complete = state_ == State::text || state_ == State::tag_open;
  state_ = State::text;
  return complete;
}

std::size_t HtmlTokenizer::step(State state, std::string_view html) {
  const char c = html.front();
  switch (state) {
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
    add_to_value(text);
  } else {
    listener_.characters(text);
  }
  state_ = in_value ? State::value : State::text;
}

std::size_t HtmlTokenizer::read_tag_open(char c) {
  closing_ = state_ == State::end_tag_open;
  if (is_alpha(c)) {
    tag_.clear();
    after_slash_ = false;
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
    return 1;
  }
  after_slash_ = c == '/';
  if (!after_slash_) {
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
  add_to_value(html.substr(0, length));
  if (length == html.size()) return length;
  if (html[length] == '&') {
    entity_.begin();
    state_ = State::value_entity;
    return length + 1;
  }
  end_attribute();
  return quote_ == '\0' ? length : length + 1;
}

// The few bytes over the limit let `truncate` find a clean cut later.
void HtmlTokenizer::add_to_value(std::string_view text) {
  while (value_.empty() && !text.empty() && is_space(text.front())) text.remove_prefix(1);
  value_ += text.substr(0, kMaxLinkBytes + 4 - value_.size());
}

void HtmlTokenizer::end_attribute() {
  if (!closing_) {
    listener_.attribute(tag_, truncate(attribute_, kMaxTagNameLength),
                        truncate(value_, kMaxLinkBytes));
  }
  state_ = State::before_attribute;
}

void HtmlTokenizer::end_of_tag() {
  const std::string_view name = truncate(tag_, kMaxTagNameLength);
  if (closing_) listener_.end_tag(name);
  state_ = !closing_ && listener_.start_tag(name, after_slash_) ? State::raw_text : State::text;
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
      listener_.comment(html.substr(0, i + 1), true);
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
  listener_.comment(html, false);
  return html.size();
}

std::size_t HtmlTokenizer::read_raw_text(std::string_view html) {
  const char c = html.front();
  if (held_.empty()) {
    const std::size_t length = std::min(html.find('<'), html.size());
    listener_.raw_text(html.substr(0, length));
    if (length < html.size()) held_ = "<";
    return length + held_.size();
  }
  const bool has_name = held_.size() == tag_.size() + 2;
  if (has_name && (is_space(c) || c == '/' || c == '>')) {
    held_.clear();
    closing_ = true;
    state_ = State::before_attribute;
  } else if (!has_name && to_lower(c) == (held_.size() == 1 ? '/' : tag_[held_.size() - 2])) {
    held_ += c;
    return 1;
  } else {
    listener_.raw_text(std::exchange(held_, {}));
  }
  return 0;
}

}  // namespace riddle
