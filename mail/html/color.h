// Colours, as CSS and HTML's old attributes write them.
#pragma once

#include <cstdint>
#include <string_view>

namespace riddle {

/// 0xRRGGBB, or one of the two below.
using Color = std::int32_t;
constexpr Color kUnknownColor = -1;
constexpr Color kTransparent = -2;
constexpr Color kBlack = 0;
constexpr Color kWhite = 0xffffff;

/// `text` is in lower case. A colour that lets some of what is behind it through is unknown.
Color parse_css_color(std::string_view text);
/// For `bgcolor` and the like, where the `#` may be missing.
Color parse_attribute_color(std::string_view text);

/// Whether a reader cannot make out text of one colour on the other.
bool blends_into(Color text, Color background);

}  // namespace riddle
