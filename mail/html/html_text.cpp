#include "mail/html/html_text.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/hash.h"
#include "base/strings.h"

namespace riddle {
namespace {

constexpr auto kBlocks = std::to_array<std::string_view>(
    {"address", "article",  "aside", "blockquote", "br",      "button", "caption",  "center",
     "dd",      "details",  "dir",   "div",        "dl",      "dt",     "fieldset", "figcaption",
     "figure",  "footer",   "form",  "h1",         "h2",      "h3",     "h4",       "h5",
     "h6",      "header",   "hr",    "legend",     "li",      "main",   "menu",     "nav",
     "ol",      "option",   "p",     "pre",        "section", "select", "summary",  "table",
     "td",      "textarea", "th",    "tr",         "ul"});
constexpr auto kVoid = std::to_array<std::string_view>(
    {"area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "image", "img",
     "input", "keygen", "link", "meta", "param", "source", "track", "wbr"});
// Elements that can hide text and that only an end tag closes. Browsers close or ignore others in
// ways that need a full parser, and a wrong guess would keep shown text from the rules.
constexpr auto kCanHide = std::to_array<std::string_view>(
    {"b", "center", "div", "em", "font", "i", "section", "small", "span", "strong", "u"});

constexpr std::size_t kMaxHiddenDepth = 64;
constexpr std::size_t kMaxHiddenValue = 1 << 14;

struct Element {
  bool is_block = false;
  bool is_void = false;
  bool can_hide = false;
};

Element element_named(std::string_view name) {
  static const StringTable<Element> kKnown = [] {
    StringTable<Element> known;
    for (const std::string_view one : kBlocks) known[one].is_block = true;
    for (const std::string_view one : kVoid) known[one].is_void = true;
    for (const std::string_view one : kCanHide) known[one].can_hide = true;
    return known;
  }();
  const Element* found = kKnown.find(name);
  return found == nullptr ? Element{} : *found;
}

// Browsers drop these from a link. `room` holds the result if it is not `url` itself.
std::string_view without_line_breaks(std::string_view url, std::string& room) {
  static constexpr ByteSet kKept([](char c) { return !is_one_of(c, "\t\n\r"); });
  if (kKept.span(url) == url.size()) return url;
  room = url;
  std::erase_if(room, [](char c) { return !kKept.has(c); });
  return room;
}

// Only a plain, single `display: none` counts.
bool style_hides(std::string_view style) {
  std::string packed = lower(style);
  std::erase_if(packed, [](char c) { return is_space(c); });
  const std::size_t last = packed.rfind("display:");
  if (last == std::string::npos || (last > 0 && packed[last - 1] != ';')) return false;
  const std::string_view value = std::string_view(packed).substr(last + 8);
  return value.substr(0, value.find_first_of(";!")) == "none" && packed.find("display:") == last &&
         !contains(packed, "/*");
}

}  // namespace

void HtmlText::feed(std::string_view html) {
  tokenizer_.feed(html);
  flush_visible();
}

bool HtmlText::finish() {
  const bool complete = tokenizer_.finish();
  flush_visible();
  end_hidden();
  at_line_start_ = true;
  next_tag_hides_ = false;
  return complete;
}

void HtmlText::characters(std::string_view text) {
  if (hiding_.empty()) {
    visible_ += text;
    at_line_start_ = text.back() == '\n';
    return;
  }
  hidden_ += text;
  while (hidden_.size() > kMaxHiddenValue) {
    const std::string_view full = truncate(hidden_, kMaxHiddenValue);
    listener_.hidden_text(full);
    hidden_.erase(0, full.size());
  }
}

void HtmlText::attribute(std::string_view name, std::string_view value) {
  if (name == "href" || name == "src" || name == "action" || name == "background") {
    // Keeps links in the order of the document, wherever the pieces were cut.
    flush_visible();
    std::string room;
    listener_.link(without_line_breaks(trim(value), room));
  } else if (name == "style") {
    next_tag_hides_ = style_hides(value);
  } else if (name == "hidden") {
    next_tag_hides_ = true;
  }
}

void HtmlText::start_tag(std::string_view name) {
  listener_.tag(name);
  const auto [block, is_void, can_hide] = element_named(name);
  const bool hides = std::exchange(next_tag_hides_, false) && can_hide;
  // A block may close an element around the hidden one, and that ends the hiding.
  const bool may_close_outer = block && name != "br" && name != "div" &&
                               std::ranges::count(hiding_, "table") == 0 && name != "table";
  if (may_close_outer || hiding_.size() == kMaxHiddenDepth) end_hidden();
  if ((hides || !hiding_.empty()) && !is_void) hiding_.emplace_back(name);
  if (block) break_line();
}

void HtmlText::end_tag(std::string_view name) {
  const auto open = std::find(hiding_.rbegin(), hiding_.rend(), name);
  const bool was_hidden = open != hiding_.rend();
  hiding_.erase(was_hidden ? open.base() - 1 : hiding_.begin(), hiding_.end());
  if (hiding_.empty()) end_hidden();
  if (element_named(name).is_block && (!was_hidden || !hiding_.empty())) break_line();
}

void HtmlText::break_line() {
  if (!hiding_.empty() || !at_line_start_) characters("\n");
}

void HtmlText::flush_visible() {
  if (!visible_.empty()) listener_.visible_text(visible_);
  visible_.clear();
}

void HtmlText::end_hidden() {
  if (!trim(hidden_).empty()) listener_.hidden_text(trim(hidden_));
  hidden_.clear();
  hiding_.clear();
}

}  // namespace riddle
