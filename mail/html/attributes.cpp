#include "mail/html/attributes.h"

#include <algorithm>
#include <array>

namespace riddle {
namespace {

constexpr auto kAttributesOfLook = std::to_array<std::string_view>(
    {"style", "class", "id", "href", "size", "color", "bgcolor", "text", "background", "hidden"});

bool takes_background(std::string_view tag) {
  constexpr auto kTags = std::to_array<std::string_view>(
      {"td", "table", "tr", "body", "th", "tbody", "thead", "tfoot", "marquee"});
  return std::ranges::count(kTags, tag) != 0;
}

}  // namespace

void Attributes::add(std::string_view tag, std::string_view name, std::string_view value) {
  const auto* known = std::ranges::find(kAttributesOfLook, name);
  const std::uint32_t bit = 1U << (known - kAttributesOfLook.begin());
  if (known == kAttributesOfLook.end() || (seen & bit) != 0) return;
  seen |= bit;
  const Declared shows{Declared::Kind::shows, 0, kOfAttribute};
  if (name == "style") {
    style.read(value, kOfStyleAttribute);
  } else if (name == "class" || name == "id") {
    (name == "id" ? id : classes) = value;
  } else if (name == "hidden") {
    style.declare(Property::display, {Declared::Kind::hides, 0, kOfAttribute});
  } else if (name == "href" && tag == "a") {
    style.declare(Property::color, shows);
  } else if (name == "size" && tag == "font") {
    // Even the least of these sizes can be read.
    style.declare(Property::font_size, {Declared::Kind::pixels, kUsualFontSize, kOfAttribute});
  } else if ((name == "color" && tag == "font") || (name == "text" && tag == "body")) {
    style.declare(Property::color, parse_attribute_color(value), kOfAttribute);
  } else if (name == "bgcolor" && takes_background(tag)) {
    style.declare(Property::background_color, parse_attribute_color(value), kOfAttribute);
  } else if (name == "background" && takes_background(tag) && !value.empty()) {
    style.declare(Property::background_image, shows);
  }
}

void Attributes::clear() {
  if (seen == 0) return;
  style = {};
  id.clear();
  classes.clear();
  seen = 0;
}

}  // namespace riddle
