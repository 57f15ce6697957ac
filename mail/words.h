// Cuts folded text into the words that `has` compares.
//
// A word is a run of letters, digits and combining marks. A currency sign or `%` is a word by
// itself. So is each character of a script written without spaces (Chinese, Japanese, Thai and the
// like): a word there is a phrase of characters, and matches without a dictionary to guess its
// ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

/// No rule can name a longer word, so only a little more than this is kept of one.
constexpr std::size_t kMaxWordBytes = 128;

/// Splits one text after another. The words do not depend on how a text is cut into pieces.
class WordSplitter {
 public:
  using Words = std::span<const std::string_view>;

  /// The words that this piece completes. They last until the next call, and may point into it.
  Words feed(std::string_view piece) { return split(piece, false); }
  /// Takes the last piece of a text, or all of it.
  Words finish(std::string_view piece = {}) { return split(piece, true); }

 private:
  enum class Role : std::uint8_t { separator, letter, mark, alone };

  static Role role_of(int character);
  Words split(std::string_view piece, bool last);
  void end_word(std::string_view rest);

  std::vector<std::string_view> words_;
  /// The role of the character that began the open word; `separator` if none is open.
  Role open_ = Role::separator;
  /// What earlier pieces held of the open word.
  std::string carried_;
  std::string joined_;
};

/// The words of text that is not folded yet.
std::vector<std::string> words_of(std::string_view text);

/// Whether `word` is one character of a script written without spaces.
bool is_unspaced(std::string_view word);

}  // namespace riddle
