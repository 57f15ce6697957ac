// Text as rules compare it: NFKC case-folded, without invisible characters, with each run of
// white space as one space and none at either end.
#pragma once

#include <string>
#include <string_view>

#include "base/strings.h"

namespace riddle {

/// Signs such as ™ and №. They are not folded, since their letters would join the word beside them.
constexpr bool is_sign_of_letters(char32_t character) {
  return character == U'™' || character == U'℠' || character == U'№' || character == U'℡' ||
         (character >= U'🅪' && character <= U'🅬');
}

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
  void append_as_is(std::string_view character);
  void append_ascii(std::string_view text);
  char* make_room(std::size_t bytes);

  /// Only grows. The result so far is its first `size_` bytes.
  std::string output_;
  std::size_t size_ = 0;
  /// Characters that a combining mark could still change.
  std::string held_;
  unsigned marks_ = 0;
  std::string normalized_;
  bool after_space_ = true;
  /// A space goes out only once something follows it.
  bool space_owed_ = false;
};

std::string fold(std::string_view text);

/// A quick test for text that folding leaves as it is, such as most names and addresses.
inline bool is_folded_word(std::string_view text) {
  static constexpr ByteSet kUnchanged([](char c) { return is_graphic(c) && !is_upper(c); });
  return kUnchanged.span(text) == text.size();
}

}  // namespace riddle
