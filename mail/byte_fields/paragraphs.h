// Text as SpamAssassin's body rules get it: a paragraph at a time, each on one line.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace riddle {

/// A blank line ends a paragraph, which keeps one line end. Other runs of white space become one
/// space, and a long paragraph is cut after a word.
class Paragraphs {
 public:
  static constexpr std::size_t kMaxBytes = 2048;

  explicit Paragraphs(std::function<void(std::string_view)> found) : found_(std::move(found)) {}

  /// Takes whole characters.
  void feed(std::string_view text);
  void finish();

 private:
  void take_space(char c);
  void end_spaces();
  void append(std::string_view text);

  std::function<void(std::string_view)> found_;
  std::string paragraph_;
  /// Of the run of white space that has not ended yet.
  struct Spaces {
    std::size_t line_ends = 0;
    bool before_lines = false;
    bool after_lines = false;
  } spaces_;
};

/// The length of the white space or the no-break space that `text` starts with, or 0.
std::size_t space_length(std::string_view text);

}  // namespace riddle
