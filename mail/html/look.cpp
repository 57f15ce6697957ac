#include "mail/html/look.h"

#include <algorithm>
#include <array>

namespace riddle {
namespace {

using enum Property;
using DeclaredKind = Declared::Kind;

float font_size_of(const Declared& size, const Look& inherited) {
  switch (size.kind) {
    case DeclaredKind::pixels:
      return size.number;
    case DeclaredKind::times_parent:
      return std::min(size.number * inherited.font_size, 1e6F);
    case DeclaredKind::times_root:
      return std::min(size.number * inherited.root_font_size, 1e6F);
    case DeclaredKind::shows:
      // It may be large, so a fraction of it may be readable too.
      return 1e3F;
    default:
      return inherited.font_size;
  }
}

Color color_of(const Declared& value, Color inherited) {
  if (value.kind == DeclaredKind::color) return static_cast<Color>(value.number);
  return value.kind == DeclaredKind::shows ? kUnknownColor : inherited;
}

void take_colors(const Style& style, Look& look) {
  look.color = color_of(style[color], look.color);
  const Color behind = color_of(style[background_color], kTransparent);
  if (behind != kTransparent) look.background = behind;
  if (style[background_image].kind == DeclaredKind::shows) look.background = kUnknownColor;
}

void take_box(Element element, const Style& style, Look& look) {
  const DeclaredKind box = style[display].kind;
  const bool is_placed = style.hides_by(position) || style[position].kind == DeclaredKind::shows;
  if (box == DeclaredKind::block) look.starts_line = true;
  if (box == DeclaredKind::inline_text && !style.has(Style::kSpacing) && !is_placed) {
    look.starts_line = element.tag == kBr;
  }
  // It may lie anywhere, and over anything.
  if (is_placed) {
    look.clipped = look.indented = false;
    if (color_of(style[background_color], kTransparent) == kTransparent)
      look.background = kUnknownColor;
  }
  // Tables and their cells grow with their content, and plain inline elements have no size.
  const bool is_plain_block = box == DeclaredKind::unset && look.starts_line &&
                              !element.is(Element::kTablePart) && element.tag != kTable;
  const bool has_size =
      is_plain_block || box == DeclaredKind::block || box == DeclaredKind::inline_box ||
      (style[position].number == kOutOfFlow && box == DeclaredKind::unset && element.tag != kTable);
  if (style[text_indent].kind != DeclaredKind::unset || style.has(Style::kSpacing)) {
    look.indented = has_size && style.hides_by(text_indent) && !style.has(Style::kSpacing);
  }
  if (style.has(Style::kSpacing)) return;
  const bool has_no_room = std::ranges::any_of(std::array{height, max_height, width, max_width},
                                               [&](Property one) { return style.hides_by(one); });
  look.clipped |= has_size && has_no_room && element.tag != kButton && style.hides_by(overflow);
  look.clipped |= style.hides_by(position) && (style.hides_by(left) || style.hides_by(top));
  look.faded |= has_size && style.hides_by(transform);
}

}  // namespace

Sight Look::sight() const {
  if (removed || clipped) return Sight::gone;
  if (font_size < kLeastFontSize && (!zoomed || font_size == 0)) return Sight::tiny;
  if (faded || invisible || (!painted && blends_into(color, background))) return Sight::blank;
  return indented ? Sight::indented : Sight::shown;
}

Look look_of(Element element, const Style& style, const Look& parent, bool in_quirks_mode) {
  Look look = parent;
  look.starts_line = element.is(Element::kBlock);
  look.removed |= element.is(Element::kNeverShown) && style[display].kind == DeclaredKind::unset;
  if (element.is(Element::kOwnLook | Element::kForeign) ||
      (element.tag == kTable && in_quirks_mode)) {
    // A heading doubles the size that it inherits, and keeps the colour.
    const bool is_heading = element.tag == kHeading;
    look.font_size = is_heading ? 2 * std::min(look.font_size, 1e6F) : kUsualFontSize;
    look.color = is_heading ? look.color : kUnknownColor;
    if (element.is(Element::kForeign) || element.tag == kButton) look.background = kUnknownColor;
    look.indented = false;
  }
  if (style.empty()) return look;
  if (style.has(Style::kAnything)) {
    look.font_size = kUsualFontSize;
    look.painted = true;
    look.clipped = look.invisible = look.indented = false;
    return look;
  }
  look.removed |= style.hides_by(display);
  look.faded |= style.hides_by(opacity);
  look.invisible = style.hides_by(visibility) ||
                   (look.invisible && style[visibility].kind != DeclaredKind::shows);
  if (style[font_size].kind != DeclaredKind::unset) {
    look.font_size = font_size_of(style[font_size], parent);
  }
  if (element.tag == kHtml) look.root_font_size = look.font_size;
  look.painted |= style.has(Style::kPaint);
  look.zoomed |= style.has(Style::kZoom);
  take_colors(style, look);
  take_box(element, style, look);
  return look;
}

}  // namespace riddle
