#include "mail/html/style.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <string>

#include "base/hash.h"
#include "base/strings.h"
#include "mail/html/css_syntax.h"

namespace riddle {
namespace {

using Kind = Declared::Kind;

constexpr float kMaxUnseenOpacity = 0.05F;
constexpr float kFarOffScreen = -900;

// A length. Only 0 needs no unit.
std::optional<Declared> parse_length(std::string_view text) {
  float number = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  if (error != std::errc() || is_alpha(text.front())) return std::nullopt;
  const std::string_view unit(end, text.end());
  if (unit == "px" || (unit.empty() && number == 0)) return Declared{Kind::pixels, number};
  if (unit == "pt") return Declared{Kind::pixels, number * 4 / 3};
  if (unit == "mm" || unit == "cm" || unit == "in") {
    return Declared{Kind::pixels, number * (unit == "in" ? 96 : (unit == "cm" ? 38 : 4))};
  }
  if (unit == "em") return Declared{Kind::times_parent, number};
  if (unit == "%") return Declared{Kind::times_parent, number / 100};
  if (unit == "rem") return Declared{Kind::times_root, number};
  const bool is_zero =
      number == 0 && (unit == "vw" || unit == "vh" || unit == "ex" || unit == "ch");
  return is_zero ? std::optional(Declared{Kind::pixels, 0}) : std::nullopt;
}

Declared hides_if(bool hides) { return {hides ? Kind::hides : Kind::shows}; }

Declared read_display(std::string_view value) {
  if (value == "block" || value == "flex" || value == "grid") return {Kind::block};
  if (value == "inline-block") return {Kind::inline_box};
  return value == "inline" ? Declared{Kind::inline_text} : hides_if(value == "none");
}

Declared read_visibility(std::string_view value) {
  if (value == "inherit") return {Kind::inherit};
  return hides_if(value == "hidden" || value == "collapse");
}

Declared read_opacity(std::string_view value) {
  const bool in_percent = value.ends_with('%');
  const auto number = parse_number(value.substr(0, value.size() - (in_percent ? 1 : 0)));
  return hides_if(number && *number / (in_percent ? 100 : 1) <= kMaxUnseenOpacity);
}

Declared read_transform(std::string_view value) { return hides_if(value == "scale(0)"); }

Declared read_font_size(std::string_view value) {
  if (value == "inherit" || value == "smaller") return {Kind::inherit};
  const std::optional<Declared> size = parse_length(value);
  return size && size->number >= 0 ? *size : Declared{Kind::shows};
}

// The size stands after any style and weight, and before the line height and the family.
Declared read_font(std::string_view value) {
  for (const std::string_view word : split(value, ' ')) {
    if (word == "normal" || word == "bold" || word == "italic" || word == "400" || word == "700")
      continue;
    const bool has_family = word.end() != value.end();
    return has_family ? read_font_size(word.substr(0, word.find('/'))) : Declared{Kind::shows};
  }
  return {Kind::shows};
}

Declared read_color(std::string_view value) {
  if (value == "inherit") return {Kind::inherit};
  return {Kind::color,
          static_cast<float>(parse_css_color(value == "none" ? "transparent" : value))};
}

Declared read_text_color(std::string_view value) {
  return value == "none" ? Declared{Kind::shows} : read_color(value);
}

// Without a picture, the colour is what the text stands on.
Declared read_image(std::string_view value) { return hides_if(value == "none"); }

Declared read_overflow(std::string_view value) {
  return hides_if(value == "hidden" || value == "clip");
}

Declared read_extent(std::string_view value) {
  const std::optional<Declared> size = parse_length(value);
  return hides_if(size && !value.ends_with('%') && size->number >= 0 &&
                  size->number * (size->kind == Kind::pixels ? 1 : kUsualFontSize) <
                      kLeastFontSize);
}

Declared read_position(std::string_view value) {
  if (value == "static") return {Kind::inherit};
  if (value == "absolute" || value == "fixed") return {Kind::hides, kOutOfFlow};
  return hides_if(value == "relative");
}

Declared read_offset(std::string_view value) {
  const std::optional<Declared> length = parse_length(value);
  return hides_if(length && length->number * (length->kind == Kind::pixels ? 1 : kUsualFontSize) <
                                kFarOffScreen);
}

struct PropertyInfo {
  Property property{};
  Declared (*read)(std::string_view value) = nullptr;
  std::uint8_t effect = 0;
};

const StringTable<PropertyInfo>& properties() {
  static const StringTable<PropertyInfo> kTable = [] {
    using enum Property;
    StringTable<PropertyInfo> table;
    table["display"] = {display, read_display};
    table["visibility"] = {visibility, read_visibility};
    table["opacity"] = {opacity, read_opacity};
    table["transform"] = {transform, read_transform, Style::kZoom};
    table["font-size"] = {font_size, read_font_size};
    table["font"] = {font_size, read_font};
    table["color"] = {color, read_text_color};
    table["background"] = {background_color, read_color};
    table["background-color"] = {background_color, read_color};
    table["background-image"] = {background_image, read_image};
    table["overflow"] = {overflow, read_overflow};
    table["height"] = {height, read_extent};
    table["max-height"] = {max_height, read_extent};
    table["width"] = {width, read_extent};
    table["max-width"] = {max_width, read_extent};
    table["position"] = {position, read_position};
    table["left"] = {left, read_offset};
    table["top"] = {top, read_offset};
    table["text-indent"] = {text_indent, read_offset};
    const auto add_effect = [&](Style::Effect effect, std::string_view names) {
      for (const std::string_view name : split(names, ' ')) table[name].effect = effect;
    };
    add_effect(Style::kSpacing,
               "padding padding-top padding-right padding-bottom padding-left margin margin-top "
               "margin-right margin-left min-height min-width overflow-x overflow-y");
    add_effect(Style::kPaint,
               "text-shadow box-shadow filter mix-blend-mode background-clip "
               "-webkit-background-clip -webkit-text-stroke -webkit-text-stroke-color "
               "-webkit-text-fill-color");
    add_effect(Style::kZoom, "zoom scale -webkit-transform font-size-adjust");
    add_effect(Style::kAnything, "all animation animation-name -webkit-animation");
    return table;
  }();
  return kTable;
}

// `margin: 0 auto` and `text-shadow: none` do nothing to the text.
bool has_effect(std::string_view value) {
  static constexpr ByteSet kIdle([](char c) { return is_one_of(c, "0 pxauto"); });
  return kIdle.span(value) < value.size() && value != "none" && value != "hidden" &&
         !value.starts_with('-');
}

}  // namespace

void Style::declare(Property property, Declared value) {
  const auto index = static_cast<std::size_t>(property);
  if (value.priority < values_[index].priority) return;
  values_[index] = value;
  declared_ |= 1U << index;
}

void Style::declare(Property property, Color color, Priority priority) {
  declare(property, {Kind::color, static_cast<float>(color), priority});
}

void Style::read(std::string_view declarations, Priority priority) {
  std::string text =
      contains(declarations, "/*") ? without_css_comments(declarations) : std::string(declarations);
  make_lower(text);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view declaration = rest.substr(0, find_in_css(rest, ';'));
    rest.remove_prefix(std::min(declaration.size() + 1, rest.size()));
    const std::size_t colon = declaration.find(':');
    if (colon == std::string_view::npos) continue;
    read_declaration(trim(declaration.substr(0, colon)), trim(declaration.substr(colon + 1)),
                     priority);
  }
}

void Style::read_declaration(std::string_view name, std::string_view value, Priority priority) {
  const PropertyInfo* known = properties().find(name);
  if (known == nullptr) {
    // An escape can spell any name.
    if (contains(name, "\\")) effects_ |= kAnything;
    return;
  }
  if (const std::size_t mark = value.rfind('!'); mark != std::string_view::npos) {
    const bool is_important = trim(value.substr(mark + 1)) == "important";
    priority |= kImportant;
    if (is_important) value = trim(value.substr(0, mark));
  }
  if (value.empty()) return;
  if (known->effect != 0 && has_effect(value)) effects_ |= known->effect;
  if (known->read == nullptr) return;
  Declared declared = known->read(value);
  declared.priority = priority;
  declare(known->property, declared);
}

void Style::apply(const Style& rule, Priority priority) {
  effects_ |= rule.effects_;
  for (std::uint32_t rest = rule.declared_; rest != 0; rest &= rest - 1) {
    const auto property = static_cast<Property>(std::countr_zero(rest));
    Declared value = rule[property];
    value.priority += priority;
    declare(property, value);
  }
}

void Style::apply_in_doubt(const Style& rule, Priority priority) {
  effects_ |= rule.effects_;
  for (std::uint32_t rest = rule.declared_; rest != 0; rest &= rest - 1) {
    const auto property = static_cast<Property>(std::countr_zero(rest));
    const auto [kind, number, own_priority] = rule[property];
    const bool hides = kind == Kind::hides || (kind == Kind::pixels && number < kLeastFontSize);
    if (!hides) declare(property, {Kind::shows, 0, own_priority + priority});
  }
}

}  // namespace riddle
