#include "mail/html/html_text.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "mail/html/html_head.h"
#include "mail/text/fold.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxHiddenValue = 1 << 14;
constexpr std::size_t kMaxLinkText = 300;

}  // namespace

HtmlText::HtmlText(HtmlTextListener& listener, Defects& defects)
    : listener_(listener),
      defects_(defects),
      tokenizer_(*this),
      links_([this](std::string_view url) {
        // Keeps links in the order of the document, wherever the pieces were cut.
        flush_visible();
        listener_.link(url, elements_->look().sight() == Sight::shown);
        if (in_anchors_href_ && next_target_.empty()) next_target_ = url;
      }),
      wants_link_text_(listener.wants_link_text()) {}

void HtmlText::feed(std::string_view html) {
  if (!elements_) {
    const std::string_view held = truncate(html, kHeldBytes - start_.size());
    start_ += held;
    html.remove_prefix(held.size());
    if (html.empty()) return;
    read_start();
  }
  tokenizer_.feed(html);
  flush_visible();
}

void HtmlText::read_start() {
  sheet_ = read_style_sheets(start_);
  elements_.emplace(sheet_, is_in_quirks_mode(start_));
  tokenizer_.feed(start_);
  std::string().swap(start_);
  past_start_ = true;
}

void HtmlText::finish() {
  if (!elements_) read_start();
  if (!tokenizer_.finish()) defects_.add(Defect::unclosed_html);
  if (elements_->has_given_up()) defects_.add(Defect::intricate_html);
  end_anchor();
  flush_visible();
  flush_hidden();
}

void HtmlText::characters(std::string_view text) {
  if (text.empty()) return;
  const Look& look = elements_->look_of_text();
  const Sight sight = look.sight();
  if (sight == Sight::indented) {
    const std::string_view first_line = truncate(text, room_in_indent_);
    room_in_indent_ = first_line.size() < text.size() ? 0 : room_in_indent_ - text.size();
    add_hidden(first_line, look);
    text.remove_prefix(first_line.size());
  } else if (sight != Sight::shown) {
    return add_hidden(text, look);
  }
  visible_ += text;
  for (std::size_t i = 0; !target_.empty() && i < text.size() && link_text_.size() < kMaxLinkText;
       ++i) {
    // White space that a browser collapses must not use up the room.
    if (!is_space(text[i]) || (!link_text_.empty() && !is_space(link_text_.back())))
      link_text_ += text[i];
  }
  at_line_start_ = text.empty() ? at_line_start_ : text.back() == '\n';
}

void HtmlText::add_hidden(std::string_view text, const Look& look) {
  // A blank with spaces in it parts the words around it. Layouts set a block's size to 0 to close
  // the gaps between its children, and their words are apart all the same.
  const bool parts_words =
      look.sight() == Sight::blank || (look.sight() == Sight::tiny && look.starts_line);
  if (parts_words && !at_line_start_ && std::ranges::any_of(text, is_space)) {
    visible_ += '\n';
    at_line_start_ = true;
  }
  while (hidden_.empty() && !text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (hidden_.size() + text.size() > kMaxHiddenValue) {
    const std::string_view rest = truncate(text, kMaxHiddenValue - hidden_.size());
    hidden_ += rest;
    text.remove_prefix(rest.size());
    flush_hidden();
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  }
  hidden_ += text;
}

void HtmlText::attribute(std::string_view tag, std::string_view name, std::string_view value) {
  in_anchors_href_ = wants_link_text_ && tag == "a" && name == "href";
  links_.attribute(tag, name, value);
  in_anchors_href_ = false;
  attributes_.add(tag, name, value);
}

bool HtmlText::start_tag(std::string_view name, bool closes_itself) {
  listener_.tag(name);
  if (name == "a") {
    end_anchor();
    target_ = std::exchange(next_target_, {});
  }
  const Element element = element_named(name);
  // Only XML lets a slash close an element.
  const bool is_empty =
      closes_itself && (element.tag == kSvg || element.tag == kMath || elements_->in_xml());
  const bool is_raw = element.is(Element::kRawText) && !is_empty;
  in_shown_raw_text_ = is_raw && element.is(Element::kBlock);
  // It came too late to be followed.
  if (element.tag == kStyle && past_start_) defects_.add(Defect::intricate_html);
  if (element.tag == kBr && elements_->look().indented) room_in_indent_ = 0;
  if (!is_empty && (!is_raw || in_shown_raw_text_)) {
    after_tag(elements_->start(name, element, attributes_));
  }
  attributes_.clear();
  return is_raw;
}

void HtmlText::end_tag(std::string_view name) {
  if (name == "a") end_anchor();
  after_tag(elements_->end(name, element_named(name)));
}

void HtmlText::end_anchor() {
  link_text_.resize(utf8_prefix(link_text_));
  if (!link_text_.empty()) listener_.link_text(target_, link_text_);
  target_.clear();
  link_text_.clear();
}

void HtmlText::raw_text(std::string_view piece) {
  if (in_shown_raw_text_) characters(piece);
}

void HtmlText::comment(std::string_view piece, bool last) { links_.take_comment(piece, last); }

void HtmlText::after_tag(OpenElements::LineEnd line_end) {
  if (line_end == OpenElements::LineEnd::shown && !at_line_start_) {
    visible_ += '\n';
    at_line_start_ = true;
  }
  if (hidden_.empty()) return;
  if (elements_->look().sight() == Sight::shown || hidden_.size() == kMaxHiddenValue) {
    flush_hidden();
  } else if (line_end != OpenElements::LineEnd::none) {
    hidden_ += '\n';
  }
}

void HtmlText::flush_visible() {
  if (!visible_.empty()) listener_.visible_text(visible_);
  visible_.clear();
}

// Layouts hide many no-break spaces and the like, which are no text.
void HtmlText::flush_hidden() {
  if (hidden_.empty()) return;
  if (std::ranges::any_of(hidden_, is_graphic) || !fold(hidden_).empty()) {
    listener_.hidden_text(trim(hidden_));
  }
  hidden_.clear();
}

}  // namespace riddle
