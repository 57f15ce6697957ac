// The CSS properties that decide whether text is seen.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "mail/html/color.h"

namespace riddle {

// clang-format off
enum class Property : std::uint8_t {
  display, visibility, opacity, transform, font_size, color, background_color, background_image,
  overflow, height, max_height, width, max_width, position, left, top, text_indent,
};
// clang-format on
constexpr std::size_t kPropertyCount = static_cast<std::size_t>(Property::text_indent) + 1;

/// In pixels. Smaller text cannot be read.
constexpr float kLeastFontSize = 3;
constexpr float kUsualFontSize = 16;

/// The number of a `position` that makes any element a box of its own.
constexpr float kOutOfFlow = 1;

/// Of two declarations, the one of the higher priority wins.
using Priority = std::uint32_t;
constexpr Priority kOfAttribute = 1;
/// Plus the selector's specificity, and then its place in the sheet.
constexpr Priority kOfSheet = 2;
constexpr Priority kOfStyleAttribute = 1U << 30;
constexpr Priority kImportant = 1U << 31;

struct Declared {
  enum class Kind : std::uint8_t {
    unset,
    /// Any value that is not understood, or does not help to hide.
    shows,
    hides,
    inherit,
    /// For `display`.
    block,
    inline_box,
    inline_text,
    /// These have a number: a size in pixels, times the parent's or times the root's; or a Color.
    pixels,
    times_parent,
    times_root,
    color,
  };

  Kind kind = Kind::unset;
  float number = 0;
  Priority priority = 0;
};

/// What is declared for one element, or by one rule.
class Style {
 public:
  /// Properties that are not followed, but that may undo some hiding.
  enum Effect : std::uint8_t {
    kSpacing = 1,
    kPaint = 2,
    kZoom = 4,
    kAnything = 8,
  };

  bool empty() const { return declared_ == 0 && effects_ == 0; }
  const Declared& operator[](Property property) const {
    return values_[static_cast<std::size_t>(property)];
  }
  bool hides_by(Property property) const { return (*this)[property].kind == Declared::Kind::hides; }
  bool has(Effect effect) const { return (effects_ & effect) != 0; }

  void declare(Property property, Declared value);
  void declare(Property property, Color color, Priority priority);
  /// Reads `name: value; …`.
  void read(std::string_view declarations, Priority priority);
  /// Adds a rule's style, with its priorities raised by `priority`.
  void apply(const Style& rule, Priority priority);
  /// The same for a rule that only some readers get. It can show text, but never hide it.
  void apply_in_doubt(const Style& rule, Priority priority);

 private:
  void read_declaration(std::string_view name, std::string_view value, Priority priority);

  std::array<Declared, kPropertyCount> values_{};
  /// A bit for each property.
  std::uint32_t declared_ = 0;
  std::uint8_t effects_ = 0;
};

}  // namespace riddle
