#include "mail/html/color.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "base/strings.h"

namespace riddle {
namespace {

// Of 255, in each of red, green and blue.
constexpr int kMaxUnseenDifference = 16;
constexpr double kMaxUnseenAlpha = 0.05;

// HTML's first sixteen and the shades of white. Text in any other counts as shown.
constexpr auto kNamedColors = std::to_array<std::pair<std::string_view, Color>>({
    {"white", kWhite},        {"black", kBlack},         {"transparent", kTransparent},
    {"red", 0xff0000},        {"lime", 0x00ff00},        {"blue", 0x0000ff},
    {"yellow", 0xffff00},     {"aqua", 0x00ffff},        {"fuchsia", 0xff00ff},
    {"maroon", 0x800000},     {"green", 0x008000},       {"navy", 0x000080},
    {"olive", 0x808000},      {"teal", 0x008080},        {"purple", 0x800080},
    {"gray", 0x808080},       {"grey", 0x808080},        {"silver", 0xc0c0c0},
    {"snow", 0xfffafa},       {"ivory", 0xfffff0},       {"ghostwhite", 0xf8f8ff},
    {"whitesmoke", 0xf5f5f5}, {"mintcream", 0xf5fffa},   {"azure", 0xf0ffff},
    {"aliceblue", 0xf0f8ff},  {"floralwhite", 0xfffaf0}, {"honeydew", 0xf0fff0},
    {"seashell", 0xfff5ee},
});

Color with_alpha(Color color, double alpha) {
  if (alpha <= kMaxUnseenAlpha) return kTransparent;
  return alpha >= 1 ? color : kUnknownColor;
}

Color parse_hex_color(std::string_view digits) {
  const std::size_t width = digits.size() <= 4 ? 1 : 2;
  if (digits.size() != 3 * width && digits.size() != 4 * width) return kUnknownColor;
  if (std::ranges::any_of(digits, [](char c) { return hex_value(c) < 0; })) return kUnknownColor;
  const auto channel = [&](std::size_t i) {
    return hex_value(digits[i * width]) * 16 + hex_value(digits[i * width + width - 1]);
  };
  const Color color = channel(0) << 16 | channel(1) << 8 | channel(2);
  return digits.size() == 3 * width ? color : with_alpha(color, channel(3) / 255.0);
}

// The arguments of rgb() or hsl().
Color parse_color_function(std::string_view arguments, bool is_rgb) {
  std::string spaced(arguments);
  std::ranges::replace_if(spaced, [](char c) { return c == ',' || c == '/' || is_space(c); }, ' ');
  std::vector<double> shares;
  for (std::string_view word : split(spaced, ' ')) {
    if (word.empty()) continue;
    const bool in_percent = word.ends_with('%');
    const auto number = parse_number(word.substr(0, word.size() - (in_percent ? 1 : 0)));
    if (!number) return kUnknownColor;
    const double whole = in_percent ? 100 : (shares.size() < 3 ? 255 : 1);
    shares.push_back(std::clamp(*number / whole, 0.0, 1.0));
  }
  if (shares.size() != 3 && shares.size() != 4) return kUnknownColor;
  const auto channel = [&](std::size_t i) { return static_cast<Color>(shares[i] * 255); };
  Color color = channel(0) << 16 | channel(1) << 8 | channel(2);
  // Near full or no lightness, the hue hardly counts.
  if (!is_rgb) color = shares[2] > 0.97 ? kWhite : (shares[2] < 0.03 ? kBlack : kUnknownColor);
  return shares.size() == 3 ? color : with_alpha(color, shares[3]);
}

}  // namespace

Color parse_css_color(std::string_view text) {
  if (text.starts_with('#')) return parse_hex_color(text.substr(1));
  if (const std::size_t open = text.find('('); open != std::string_view::npos) {
    const std::string_view name = text.substr(0, open);
    const bool is_rgb = name == "rgb" || name == "rgba";
    if (!text.ends_with(')') || (!is_rgb && name != "hsl" && name != "hsla")) return kUnknownColor;
    return parse_color_function(text.substr(open + 1, text.size() - open - 2), is_rgb);
  }
  const auto* named = std::ranges::find(kNamedColors, text, [](auto one) { return one.first; });
  return named == kNamedColors.end() ? kUnknownColor : named->second;
}

Color parse_attribute_color(std::string_view text) {
  const std::string name = lower(trim(text));
  if (name.starts_with('#') && name.size() != 4 && name.size() != 7) return kUnknownColor;
  Color color = contains(name, "(") ? kUnknownColor : parse_css_color(name);
  if (color == kUnknownColor && name.size() == 6) color = parse_hex_color(name);
  return color == kTransparent ? kUnknownColor : color;
}

bool blends_into(Color text, Color background) {
  if (text < 0 || background < 0) return text == kTransparent;
  return std::ranges::all_of(std::array{0, 8, 16}, [&](int shift) {
    return std::abs((text >> shift & 0xff) - (background >> shift & 0xff)) <= kMaxUnseenDifference;
  });
}

}  // namespace riddle
