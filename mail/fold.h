// Text as rules compare it: NFKC case-folded, without invisible characters, with each run of
// white space as one space and none at either end.
#pragma once

#include <string>
#include <string_view>

namespace riddle {

/// Folds one text after another. The result does not depend on how a text is cut into pieces.
class TextFolder {
 public:
  /// Takes valid UTF-8 with whole characters. The result lasts until the next call.
  std::string_view feed(std::string_view piece) { return fold(piece, false); }
  /// Takes the last piece of a text, or all of it.
  std::string_view finish(std::string_view piece = {}) { return fold(piece, true); }

 private:
  std::string_view fold(std::string_view piece, bool last);
  void hold(int character, std::string_view bytes);
  void release();
  void append_ascii(std::string_view text);

  std::string output_;
  /// Characters that a combining mark could still change.
  std::string held_;
  unsigned marks_ = 0;
  std::string normalized_;
  bool after_space_ = true;
  /// A space goes out only once something follows it.
  bool space_owed_ = false;
};

std::string fold(std::string_view text);

}  // namespace riddle
