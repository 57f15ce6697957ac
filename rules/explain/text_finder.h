// Where the text that a rule matched stands in a value as it was written. Rules compare folded
// text, which may have another length.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rules/match/condition_tester.h"

namespace riddle {

class TextFinder {
 public:
  /// Takes valid UTF-8.
  explicit TextFinder(std::string_view value);

  /// Up to 20 stretches of the value, in order. With `as_words` it looks as `has` does, and else
  /// as `contains` does.
  std::vector<Span> find(const std::string& matched, bool as_words) const;

 private:
  std::string folded_;
  /// For each byte of that, the character of the value that gave it.
  std::vector<Span> sources_;
};

}  // namespace riddle
