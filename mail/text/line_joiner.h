// Undoes the line breaks that a format puts into a sender's lines, and that no reader sees.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "mail/text/line_ends.h"

namespace riddle {

enum class Wrapping : std::uint8_t {
  none,
  /// RFC 3676: a line that ends in a space goes on in the next.
  flowed,
  /// The same with `delsp=yes`: that space is not shown.
  flowed_without_space,
  /// RFC 5545 and 6350, for calendars and contacts: a line that starts with a blank continues the
  /// last, and a backslash escapes.
  folded,
};

/// Joins one text after another, each fed in any pieces. A result lasts until the next call.
class LineJoiner {
 public:
  void begin(Wrapping wrapping);
  std::string_view feed(std::string_view text);
  std::string_view finish();

 private:
  void take_flowed(char c);
  void end_quote_marks();
  void take_folded(char c);

  Wrapping wrapping_ = Wrapping::none;
  LineEnds line_ends_;
  std::string output_;

  struct State {
    bool at_line_start = true;
    /// Whether a line end waits for the next line to show what it is.
    bool break_held = false;
    bool space_held = false;
    bool escaped = false;
    std::size_t quote_depth = 0;
    std::size_t last_quote_depth = 0;
    /// The first few bytes of the line.
    std::string start;
  };
  State state_;
};

}  // namespace riddle
