#include "mail/words.h"

#include <unicode/uchar.h>

#include <array>

#include "base/strings.h"
#include "mail/fold.h"

namespace riddle {
namespace {

constexpr auto kIsAsciiLetter = [] {
  std::array<bool, 256> table{};
  for (std::size_t i = 0; i < 128; ++i) table[i] = is_alnum(static_cast<char>(i));
  return table;
}();

bool is_ascii_letter(char c) { return kIsAsciiLetter[static_cast<unsigned char>(c)]; }

bool in_unspaced_script(int character) {
  const int line_break = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
  return line_break == U_LB_IDEOGRAPHIC || line_break == U_LB_CONDITIONAL_JAPANESE_STARTER ||
         line_break == U_LB_COMPLEX_CONTEXT;
}

}  // namespace

WordSplitter::Role WordSplitter::role_of(int character) {
  const auto category = U_GET_GC_MASK(character);
  if ((category & U_GC_M_MASK) != 0) return Role::mark;
  if ((category & U_GC_SC_MASK) != 0) return Role::alone;
  if ((category & (U_GC_L_MASK | U_GC_N_MASK)) == 0) return Role::separator;
  return in_unspaced_script(character) ? Role::alone : Role::letter;
}

WordSplitter::Words WordSplitter::split(std::string_view piece, bool last) {
  words_.clear();
  std::size_t start = 0;
  for (std::size_t at = 0, next = 0; at < piece.size(); at = next) {
    Role role = Role::separator;
    if (is_ascii_letter(piece[at])) {
      role = Role::letter;
      while (next < piece.size() && is_ascii_letter(piece[next])) ++next;
    } else if (is_ascii(piece[at])) {
      if (piece[at] == '$' || piece[at] == '%') role = Role::alone;
      ++next;
    } else {
      role = role_of(next_character(piece, next));
    }
    if (role == Role::mark || (role == Role::letter && open_ == Role::letter)) continue;
    if (open_ != Role::separator) end_word(piece.substr(start, at - start));
    open_ = role;
    start = at;
  }
  if (open_ != Role::separator) {
    if (last) {
      end_word(piece.substr(start));
      open_ = Role::separator;
    } else {
      carried_ += piece.substr(start, kMaxWordBytes + 1 - carried_.size());
    }
  }
  return words_;
}

void WordSplitter::end_word(std::string_view rest) {
  rest = rest.substr(0, kMaxWordBytes + 1 - carried_.size());
  if (carried_.empty()) {
    words_.push_back(rest);
    return;
  }
  joined_.assign(carried_).append(rest);
  carried_.clear();
  words_.emplace_back(joined_);
}

std::vector<std::string> words_of(std::string_view text) {
  const std::string folded = fold(text);
  WordSplitter splitter;
  const auto words = splitter.finish(folded);
  return {words.begin(), words.end()};
}

bool is_unspaced(std::string_view word) {
  std::size_t position = 0;
  return !word.empty() && !is_ascii(word.front()) &&
         in_unspaced_script(next_character(word, position));
}

}  // namespace riddle
