// Whether the text of an element is seen, from its own style and what it inherits.
#pragma once

#include <cstdint>

#include "mail/html/elements.h"
#include "mail/html/style.h"

namespace riddle {

/// Text is hidden only where that is sure: a wrong guess would keep from the rules what is shown.
enum class Sight : std::uint8_t {
  shown,
  /// Hidden, but it leaves a gap.
  blank,
  /// Too small to read.
  tiny,
  /// It takes no room.
  gone,
  /// Pushed off the page, but only for the first line.
  indented,
};

/// The default is that of a page with no style.
struct Look {
  float font_size = kUsualFontSize;
  float root_font_size = kUsualFontSize;
  Color color = kBlack;
  Color background = kWhite;
  /// No child can undo these two.
  bool removed = false;
  bool faded = false;
  /// In a box with no room, or off the page.
  bool clipped = false;
  bool invisible = false;
  bool indented = false;
  /// Style::kPaint and Style::kZoom, which reach all children.
  bool painted = false;
  bool zoomed = false;
  /// Of the element itself.
  bool starts_line = false;

  Sight sight() const;
};

/// In quirks mode, a table does not inherit the size and colour of text.
Look look_of(Element element, const Style& style, const Look& parent, bool in_quirks_mode);

}  // namespace riddle
