#include "mail/html/open_elements.h"

#include <algorithm>
#include <utility>

namespace riddle {
namespace {

// Chromium nests no deeper.
constexpr std::size_t kMaxDepth = 512;
constexpr std::size_t kMaxToReopen = 32;
constexpr std::size_t kMaxUnknownTags = 1000;
constexpr std::size_t kMaxRootTags = 1000;
constexpr std::size_t kUsualDepth = 32;

constexpr std::uint16_t kHtmlPlace = 1;
constexpr std::uint16_t kBodyPlace = 2;

}  // namespace

OpenElements::OpenElements(StyleSheet& sheet, bool in_quirks_mode)
    : sheet_(sheet), in_quirks_mode_(in_quirks_mode), innermost_(kKnownTags) {
  open_.reserve(kUsualDepth);
  open_.emplace_back();
  for (const std::string_view name : {"html", "body"}) open(name, element_named(name), {});
}

OpenElements::LineEnd OpenElements::start(std::string_view name, Element element,
                                          const Attributes& attributes) {
  number(name, element);
  line_end_ = LineEnd::none;
  // Forms do not nest, and one that stands in a table but in no cell stays empty.
  const bool is_ignored =
      element.tag == kHead || (element.tag == kForm && (std::exchange(in_form_, true) ||
                                                        innermost(kTable) == open_.back().scope));
  if (has_given_up() || is_ignored || (element.is(Element::kTablePart) && !enter_table(element))) {
    if (element.is(Element::kBlock)) note_line(look());
  } else if (element.tag == kHtml || element.tag == kBody) {
    const Place place = element.tag == kHtml ? kHtmlPlace : kBodyPlace;
    // A second such tag adds only what the first left out.
    Style style = attributes.style;
    const Selectable selectable{name, attributes.id, attributes.classes, in_quirks_mode_};
    open_[place].ancestry = sheet_.apply(selectable, open_[place - 1].ancestry, style);
    style.apply(open_[place].style, 0);
    open_[place].style = style;
    given_up_ |= ++root_tags_ > kMaxRootTags;
    restyle_from(place);
  } else {
    close_what_it_implies(element);
    if (!element.is(Element::kSpecial)) reopen_formatting();
    if (!element.is(Element::kVoid)) {
      open(name, element, attributes);
    } else if (element.is(Element::kBlock) && !attributes.style.hides_by(Property::display)) {
      note_line(look());
    }
  }
  return line_end_;
}

OpenElements::LineEnd OpenElements::end(std::string_view name, Element element) {
  number(name, element);
  line_end_ = LineEnd::none;
  const Place place = innermost(element.tag);
  if (has_given_up() || element.tag == kBr || (element.tag == kP && in_scope(kP) == 0)) {
    if (element.is(Element::kBlock)) note_line(look());
  } else if (element.is(Element::kFormatting)) {
    end_formatting(element);
  } else if (element.tag == kTable || element.is(Element::kTablePart)) {
    if (place >= innermost(kTable)) close(place);
  } else if (element.is(Element::kForeign)) {
    close(place);
  } else if (element.tag == kForm) {
    // What is open inside a form outlives it.
    if (!std::exchange(in_form_, false)) return line_end_;
    if (open_.back().element.tag == kP) close(top());
    given_up_ |= place != top() && !open_[place].style.empty();
    close(place == top() ? place : 0);
  } else if (place > kBodyPlace) {
    const Open& inner = open_.back();
    const Place list = element.tag == kLi ? std::max(innermost(kUl), innermost(kOl)) : 0;
    if (place >= std::max(list, element.is(Element::kSpecial) ? inner.scope : inner.special))
      close(place);
  }
  return line_end_;
}

const Look& OpenElements::look_of_text() {
  static const Look kPlain;
  if (!to_reopen_.empty()) reopen_formatting();
  return has_given_up() ? kPlain : open_[parent_of_content()].look;
}

void OpenElements::number(std::string_view name, Element& element) {
  if (element.tag != kNoTag || given_up_) return;
  std::uint16_t& tag = unknown_tags_[name];
  if (tag == kNoTag) {
    tag = static_cast<std::uint16_t>(innermost_.size());
    innermost_.push_back(0);
  }
  element.tag = tag;
  given_up_ = unknown_tags_.entries().size() > kMaxUnknownTags;
}

OpenElements::Place OpenElements::in_scope(std::uint16_t tag) const {
  const Place scope = std::max(open_.back().scope, tag == kP ? innermost(kButton) : Place{0});
  return innermost(tag) >= scope ? innermost(tag) : 0;
}

// What stands in a table but in no cell is put before the table.
OpenElements::Place OpenElements::parent_of_content() const {
  const std::uint16_t tag = open_.back().element.tag;
  return tag >= kTable && tag <= kTr ? open_[innermost(kTable)].parent : top();
}

void OpenElements::open(std::string_view name, Element element, const Attributes& attributes) {
  const Place parent = element.is(Element::kTablePart) ? top() : parent_of_content();
  if (open_.back().foreign) {
    push(element, {}, {});
  } else if (sheet_.empty()) {
    push(element, attributes.style, {});
  } else {
    Style style = attributes.style;
    const Ancestry ancestry = sheet_.apply(
        {name, attributes.id, attributes.classes, in_quirks_mode_}, open_[parent].ancestry, style);
    push(element, style, ancestry);
  }
  if (look().starts_line) note_line(look());
}

void OpenElements::push(Element element, const Style& style, const Ancestry& ancestry) {
  const Place parent = element.is(Element::kTablePart) ? top() : parent_of_content();
  const auto place = static_cast<Place>(open_.size());
  const Open& outer = open_.back();
  const bool is_scope = element.is(Element::kScope);
  open_.push_back({
      .element = element,
      .style = style,
      .look = look_of(element, style, open_[parent].look, in_quirks_mode_),
      .ancestry = ancestry,
      .parent = parent,
      .same_tag = std::exchange(innermost_[element.tag], place),
      .special = element.is(Element::kSpecial) ? place : outer.special,
      .scope = is_scope ? place : outer.scope,
      .reopened_outside =
          is_scope ? static_cast<std::uint16_t>(to_reopen_.size()) : outer.reopened_outside,
      .foreign = outer.foreign || element.is(Element::kForeign),
  });
  given_up_ |= open_.size() > kMaxDepth;
}

// Closes that element and all inside it.
void OpenElements::close(Place place) {
  while (place != 0 && top() >= place) {
    const Open& closing = open_.back();
    if (closing.look.starts_line) note_line(closing.look);
    if (closing.element.is(Element::kScope)) to_reopen_.resize(closing.reopened_outside);
    if (closing.element.is(Element::kFormatting) && top() > place) {
      to_reopen_.insert(to_reopen_.begin() + closing.reopened_outside,
                        {closing.element, closing.style});
      given_up_ |= to_reopen_.size() > kMaxToReopen;
    }
    innermost_[closing.element.tag] = closing.same_tag;
    open_.pop_back();
  }
}

void OpenElements::close_what_it_implies(Element element) {
  const std::uint16_t tag = element.tag;
  const auto close_item = [&](Place item, Place list) { close(item > list ? item : 0); };
  if (tag == kLi)
    close_item(in_scope(kLi),
               std::max({innermost(kUl), innermost(kOl), innermost(kHeading), innermost(kButton)}));
  if (tag == kDd || tag == kDt) close_item(std::max(in_scope(kDd), in_scope(kDt)), innermost(kDl));
  if (tag == kTable || tag == kButton || tag == kOption) close(in_scope(tag));
  if (element.is(Element::kClosesParagraph) || (tag == kTable && !in_quirks_mode_)) {
    close(in_scope(kP));
  }
  if (tag == kHeading && open_.back().element.tag == kHeading) close(top());
  if (tag == kA) end_formatting(element);
}

// Closes or opens what stands between a table and such a part. False if there is no table.
bool OpenElements::enter_table(Element part) {
  if (innermost(kTable) == 0) return false;
  const bool is_cell = part.tag == kTd || part.tag == kTh;
  Place parent = innermost(kTable);
  if (is_cell || part.tag == kTr) {
    parent = std::max({parent, innermost(kTbody), innermost(kThead), innermost(kTfoot)});
  }
  if (is_cell) parent = std::max(parent, innermost(kTr));
  close(parent + 1);
  if ((is_cell || part.tag == kTr) && parent == innermost(kTable)) {
    open("tbody", element_named("tbody"), {});
  }
  if (is_cell && open_.back().element.tag != kTr) open("tr", element_named("tr"), {});
  return true;
}

void OpenElements::end_formatting(Element element) {
  for (std::size_t i = to_reopen_.size(); i > open_.back().reopened_outside; --i) {
    if (to_reopen_[i - 1].element.tag != element.tag) continue;
    to_reopen_.erase(to_reopen_.begin() + static_cast<std::ptrdiff_t>(i - 1));
    return;
  }
  const Place place = in_scope(element.tag);
  if (place == 0 || place > open_.back().special) return close(place);
  // Blocks inside it stay open, and are moved out of it and of any plain inline element.
  innermost_[element.tag] = open_[place].same_tag;
  open_[place].element = {};
  for (Place inner = place; inner <= top(); ++inner) {
    if (!open_[inner].element.is(Element::kSpecial | Element::kFormatting)) open_[inner].style = {};
  }
  restyle_from(place);
}

void OpenElements::reopen_formatting() {
  const std::size_t first = open_.back().reopened_outside;
  for (std::size_t i = first; i < to_reopen_.size(); ++i) {
    push(to_reopen_[i].element, to_reopen_[i].style, {0, open_.back().ancestry.by_any});
  }
  to_reopen_.resize(first);
}

void OpenElements::restyle_from(Place place) {
  for (; place <= top(); ++place) {
    Open& one = open_[place];
    one.look = look_of(one.element, one.style, open_[one.parent].look, in_quirks_mode_);
  }
}

void OpenElements::note_line(const Look& look) {
  const bool is_gone = look.sight() == Sight::gone && !has_given_up();
  line_end_ = std::max(line_end_, is_gone ? LineEnd::hidden : LineEnd::shown);
}

}  // namespace riddle
