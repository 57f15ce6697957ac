// Cuts folded text into the words that `has` compares.
//
// A word is a run of letters, digits and combining marks. A currency sign or `%` is a word by
// itself. So is each character of a script written without spaces (Chinese, Japanese, Thai and the
// like): a word there is a phrase of characters, and matches without a dictionary to guess its
// ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

/// No rule can name a longer word, so only a little more than this is kept of one.
constexpr std::size_t kMaxWordBytes = 128;

/// Words are handed on in batches of at most this many.
constexpr std::size_t kWordBatch = 512;

/// Has no constructor, so that a batch costs nothing until it is filled.
struct Word {
  const char* start;
  std::size_t size;
  /// As `word_hash` gives it.
  std::uint64_t hash;

  std::string_view text() const { return {start, size}; }
};
using Words = std::span<const Word>;

/// For tables in memory only: it may differ between machines.
std::uint64_t word_hash(std::string_view word);

/// Splits one text after another. The words do not depend on how a text is cut into pieces.
class WordSplitter {
 public:
  /// A word points into its piece, unless it began in an earlier one.
  using Receiver = std::function<void(Words)>;

  /// Hands on the words that this piece completes. `last` says that the text ends with it.
  void feed(std::string_view piece, bool last, const Receiver& receive);

 private:
  enum class Role : std::uint8_t { separator, letter, mark, alone };
  class Batch;

  static Role read_role(std::string_view text, std::size_t& position);
  void end_word(std::string_view rest, Batch& batch);

  /// The role of the character that began the open word; `separator` if none is open.
  Role open_ = Role::separator;
  /// What earlier pieces held of the open word.
  std::string carried_;
  std::string joined_;
};

/// The words of text that is not folded yet.
std::vector<std::string> words_of(std::string_view text);

/// The words as one would type them: with spaces, except within a script that has none.
std::string phrase_of(std::span<const std::string> words);

/// Whether `word` is one character of a script written without spaces.
bool is_unspaced(std::string_view word);

}  // namespace riddle
