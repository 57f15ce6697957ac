#include "mail/text/spaced_letters.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/strings.h"
#include "mail/text/byte_loops.h"

namespace riddle {
namespace {

// Russian has three words of one letter in a row, and English has "U.S.A.".
constexpr std::size_t kMinSpacedLetters = 4;
constexpr std::size_t kMaxGapCharacters = 3;

// The bytes of the letter or digit at `place`; 0 if there is none.
std::size_t alnum_at(std::string_view text, std::size_t place) {
  if (place >= text.size()) return 0;
  if (is_ascii(text[place])) return is_alnum(text[place]) ? 1 : 0;
  std::size_t next = place;
  return u_isalnum(next_character(text, next)) != 0 ? next - place : 0;
}

// The bytes of the letter at `place`, if no letter or digit follows it. In scripts without case a
// letter is often a word.
std::size_t last_letter_at(std::string_view text, std::size_t place) {
  const std::size_t size = alnum_at(text, place);
  if (size == 0 || alnum_at(text, place + size) != 0) return 0;
  if (size == 1) return is_alpha(text[place]) ? 1 : 0;
  return u_hasBinaryProperty(next_character(text, place), UCHAR_CASED) != 0 ? size : 0;
}

// What stands from `place` up to the next word. Commas and line ends make a list, and not a word.
std::string_view gap_at(std::string_view text, std::size_t place) {
  std::size_t end = place;
  for (std::size_t count = 0; count < kMaxGapCharacters && end < text.size(); ++count) {
    if (is_one_of(text[end], ",\n")) break;
    next_character(text, end);
    if (alnum_at(text, end) != 0) return text.substr(place, end - place);
  }
  return {};
}

class Joiner {
 public:
  explicit Joiner(std::string_view text) : text_(text) {}

  // Places must rise.
  void try_at(std::size_t begin) {
    std::size_t end = begin + last_letter_at(text_, begin);
    if (end == begin || begin < copied_) return;
    const std::string_view gap = gap_at(text_, end);
    if (gap.empty() || last_letter_at(text_, end + gap.size()) == 0 || follows_word(begin)) return;
    std::string word(text_.substr(begin, end - begin));
    std::size_t letters = 1;
    for (; text_.substr(end).starts_with(gap); ++letters) {
      const std::size_t size = last_letter_at(text_, end + gap.size());
      if (size == 0) break;
      word += text_.substr(end + gap.size(), size);
      end += gap.size() + size;
    }
    if (letters < kMinSpacedLetters) return;
    joined_.append(text_.substr(copied_, begin - copied_)).append(word);
    copied_ = end;
  }

  bool has_joined() const { return copied_ > 0; }
  std::string take() { return std::move(joined_.append(text_.substr(copied_))); }

 private:
  bool follows_word(std::size_t place) const {
    return place > 0 && alnum_at(text_, truncate(text_, place - 1).size()) != 0;
  }

  std::string_view text_;
  std::string joined_;
  std::size_t copied_ = 0;
};

// Calls `visit` with the place of each letter or digit that stands alone, and has another such soon
// after it. Only 64 bytes are seen at a time, so near their end that is taken for granted.
template <class Visit>
void for_each_possible_start(std::string_view ascii, const Visit& visit) {
  constexpr std::size_t kStretch = 512;
  std::array<WordMasks, kStretch / 64 + 1> masks;
  for (std::size_t start = 0; start < ascii.size(); start += kStretch) {
    const std::string_view stretch = ascii.substr(start, kStretch);
    fastest_loops().mark_words(stretch, masks.data());
    for (std::size_t base = 0; base < stretch.size(); base += 64) {
      const std::uint64_t letters = masks[base / 64].letters;
      const std::uint64_t lone = letters & ~(letters << 1) & ~(letters >> 1);
      const std::uint64_t last = std::uint64_t{1}
                                 << std::min<std::size_t>(stretch.size() - base - 1, 63);
      std::uint64_t followed = last;
      for (std::size_t gap = 1; gap <= kMaxGapCharacters; ++gap)
        followed |= lone >> (gap + 1) | last >> gap;
      for (std::uint64_t left = lone & followed; left != 0; left &= left - 1)
        visit(start + base + std::countr_zero(left));
    }
  }
}

}  // namespace

bool join_spaced_letters(std::string& text) {
  const std::string_view all = text;
  Joiner joiner(all);
  for (std::size_t next = 0; next < all.size();) {
    if (is_ascii(all[next])) {
      const std::string_view ascii = all.substr(next, ascii_prefix(all.substr(next)));
      for_each_possible_start(ascii, [&](std::size_t place) { joiner.try_at(next + place); });
      next += ascii.size();
    } else {
      joiner.try_at(next);
      next_character(all, next);
    }
  }
  if (!joiner.has_joined()) return false;
  text = joiner.take();
  return true;
}

}  // namespace riddle
