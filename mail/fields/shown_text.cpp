#include "mail/fields/shown_text.h"

#include <algorithm>
#include <cstring>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxHeldChoice = 1 << 16;

// Disguises are removed from so much text at a time, wherever its chunks were cut.
constexpr std::size_t kWindow = 1 << 13;

// Ends between lines or words, if that is not too soon.
std::string_view first_window_of(std::string_view text) {
  const std::string_view most = truncate(text, kWindow);
  for (const char separator : {'\n', ' '}) {
    const std::size_t place = most.rfind(separator);
    if (place != std::string_view::npos && place >= kWindow / 2) return most.substr(0, place + 1);
  }
  return most;
}

// Of bytes, eight at a time: adding 0x5f carries into the top bit of each that is past a space.
std::size_t count_past_space(std::string_view text) {
  constexpr std::uint64_t kEach = 0x0101010101010101U;
  std::size_t count = 0;
  for (; text.size() >= sizeof(kEach); text.remove_prefix(sizeof(kEach))) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text.data(), sizeof(bytes));
    const std::uint64_t past = (((bytes & 0x7f * kEach) + 0x5f * kEach) | bytes) >> 7 & kEach;
    count += past * kEach >> 56;
  }
  return count + std::ranges::count_if(text, [](unsigned char c) { return c > ' '; });
}

}  // namespace

void ShownText::part(const Part& part, std::size_t depth) {
  if (alternative_depth_ >= depth) end_alternative();
  if (alternative_depth_) {
    in_new_choice_ |= depth == *alternative_depth_ + 1;
  } else if (part.type == "multipart/alternative") {
    alternative_depth_ = depth;
  }
}

void ShownText::begin_text(const Part& part) {
  fate_ = fate_of_links_ = alternative_depth_ ? choose(part) : Fate::shown;
}

ShownText::Fate ShownText::choose(const Part& part) {
  Kind kind = part.type == "text/html" ? Kind::html : Kind::other;
  if (part.type == "text/plain") kind = Kind::plain;
  if (kind == Kind::other && held_kind_ > kind) return Fate::unread;
  // Where plain text follows HTML, some clients show the one and some the other.
  if (kind < held_kind_) pass_on_all();
  if (kind > held_kind_ || in_new_choice_) {
    text_.clear();
    links_.clear();
  }
  held_kind_ = kind;
  in_new_choice_ = false;
  return Fate::held;
}

// HTML is nearly always the choice that is shown, and plain text nearly never.
ShownText::Fate ShownText::fate_past_limit() const {
  return held_kind_ == Kind::html ? Fate::shown : Fate::unread;
}

void ShownText::text(std::string_view piece) {
  if (fate_ == Fate::unread) return;
  text_ += piece;
  if (fate_ == Fate::held && text_.size() > kMaxHeldChoice) {
    fate_ = fate_past_limit();
    if (fate_ == Fate::unread) text_.resize(truncate(text_, kMaxHeldChoice).size());
  }
  if (fate_ == Fate::shown) pass_on_windows();
}

void ShownText::link(std::string_view url) {
  if (fate_of_links_ == Fate::held) {
    size_of_links_ = url.size() + (links_.empty() ? 0 : size_of_links_) + sizeof(std::string);
    if (size_of_links_ > kMaxHeldChoice) fate_of_links_ = fate_past_limit();
  }
  if (fate_of_links_ == Fate::held) links_.emplace_back(url);
  if (fate_of_links_ == Fate::shown) sink_.text(FieldKind::url_shown, url);
}

void ShownText::end_text() {
  if (fate_ == Fate::shown) return pass_on_all();
  if (!text_.empty() && !text_.ends_with('\n')) text_ += '\n';
}

void ShownText::finish() {
  end_alternative();
  sink_.number(FieldKind::body_shown_size, static_cast<double>(size_));
  if (sink_.wants(FieldKind::digest)) sink_.text(FieldKind::digest, context_.digest.text());
}

void ShownText::end_alternative() {
  pass_on_all();
  alternative_depth_.reset();
  held_kind_ = Kind::none;
}

void ShownText::pass_on_all() {
  for (const std::string& url : links_) sink_.text(FieldKind::url_shown, url);
  links_.clear();
  if (text_.empty()) return;
  pass_on_windows();
  pass_on(text_);
  sink_.end_value(FieldKind::body_shown);
  text_.clear();
}

void ShownText::pass_on_windows() {
  std::string_view rest = text_;
  while (rest.size() > kWindow) {
    std::string window(first_window_of(rest));
    rest.remove_prefix(window.size());
    pass_on(window);
  }
  text_.erase(0, text_.size() - rest.size());
}

void ShownText::pass_on(std::string& text) {
  context_.disguises.remove_from(text);
  if (sink_.wants(FieldKind::digest)) context_.digest.add(Digest::Of::body, text);
  size_ += count_past_space(text);
  sink_.append(FieldKind::body_shown, text);
}

}  // namespace riddle
