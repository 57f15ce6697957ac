#include "mail/text/words.h"

#include <unicode/uchar.h>

#include <array>
#include <bit>
#include <cstring>

#include "base/hash.h"
#include "base/strings.h"
#include "mail/text/byte_loops.h"
#include "mail/text/fold.h"

namespace riddle {
namespace {

// Shorter stretches of ASCII, as between the words of other scripts, go a character at a time.
constexpr std::size_t kMinAsciiStretch = 8;
constexpr std::size_t kShortWord = 16;

// `kShortWord` bytes must be readable. Lengths come at random, so this does not branch on them.
std::uint64_t hash_short_word(const char* start, std::size_t size) {
  static constexpr auto kOnesThenZeros = [] {
    std::array<std::uint8_t, 2 * kShortWord> bytes{};
    for (std::size_t i = 0; i < kShortWord; ++i) bytes[i] = 0xff;
    return bytes;
  }();
  std::array<std::uint64_t, 2> halves;  // NOLINT(*-member-init): filled at once.
  std::array<std::uint64_t, 2> kept;    // NOLINT(*-member-init)
  std::memcpy(halves.data(), start, kShortWord);
  std::memcpy(kept.data(), &kOnesThenZeros[kShortWord - size], kShortWord);
  // Both constants have a byte that UTF-8 never has, so no word makes a factor zero.
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{(halves[0] & kept[0]) ^ 0xa076ff6478bd642fU} *
                       ((halves[1] & kept[1]) ^ 0xe7037ed1a0fe28dbU);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

bool in_unspaced_script(int character) {
  const int line_break = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
  return line_break == U_LB_IDEOGRAPHIC || line_break == U_LB_CONDITIONAL_JAPANESE_STARTER ||
         line_break == U_LB_COMPLEX_CONTEXT;
}

// Where the words of at most `kWordBatch` bytes of ASCII start and end.
struct WordEdges {
  // NOLINTNEXTLINE(*-member-init): only what is filled is read.
  explicit WordEdges(std::string_view text) {
    std::array<WordMasks, kWordBatch / 64 + 1> masks;
    fastest_loops().mark_words(text, masks.data());
    std::size_t ended = 0;
    WordMasks earlier;
    for (std::size_t base = 0; base <= text.size(); base += 64) {
      const auto [letters, alone] = masks[base / 64];
      const std::uint64_t after_letter = letters << 1 | earlier.letters >> 63;
      const std::uint64_t after_alone = alone << 1 | earlier.alone >> 63;
      list((letters & ~after_letter) | alone, base, starts, count);
      list((~letters & after_letter) | after_alone, base, ends, ended);
      earlier = masks[base / 64];
    }
  }

  static constexpr std::size_t kListedAtOnce = 16;
  using Places = std::array<std::uint32_t, kWordBatch + kListedAtOnce>;
  static void list(std::uint64_t bits, std::size_t base, Places& places, std::size_t& size) {
    // How many there are cannot be foreseen, so this writes more than is likely to be needed.
    const std::size_t end = size + std::popcount(bits);
    for (; size < end; size += kListedAtOnce) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kListedAtOnce; ++i, bits &= bits - 1)
        places[size + i] =
            static_cast<std::uint32_t>(base + std::countr_zero(bits | std::uint64_t{1} << 63));
    }
    size = end;
  }

  Places starts;
  Places ends;
  std::size_t count = 0;
};

}  // namespace

std::uint64_t word_hash(std::string_view word) {
  if (word.size() > kShortWord) return hash_of(word);
  std::array<char, kShortWord> padded{};
  word.copy(padded.data(), word.size());
  return hash_short_word(padded.data(), word.size());
}

class WordSplitter::Batch {
 public:
  // NOLINTNEXTLINE(*-member-init): only what is filled is read.
  explicit Batch(const Receiver& receive) : receive_(receive) {}

  void add(std::string_view word) {
    if (size_ == kWordBatch) hand_on();
    words_[size_++] = {word.data(), word.size(), word_hash(word)};
  }

  /// Takes the words at the start of `text` that are ASCII and surely whole. Returns the bytes
  /// used.
  std::size_t add_ascii_words(std::string_view text, bool last) {
    const std::size_t size = ascii_prefix(text.substr(0, kWordBatch));
    if (size < kMinAsciiStretch) return 0;
    const WordEdges edges(text.substr(0, size));
    const bool may_go_on =
        edges.count > 0 && edges.ends[edges.count - 1] == size && !(last && size == text.size());
    const std::size_t count = edges.count - (may_go_on ? 1 : 0);
    if (size_ + count > kWordBatch) hand_on();
    for (std::size_t i = 0; i < count; ++i) {
      const char* start = text.data() + edges.starts[i];
      const std::size_t length =
          std::min<std::size_t>(edges.ends[i] - edges.starts[i], kMaxWordBytes + 1);
      const bool is_quick = length <= kShortWord && edges.starts[i] + kShortWord <= text.size();
      words_[size_ + i] = {start, length,
                           is_quick ? hash_short_word(start, length) : word_hash({start, length})};
    }
    size_ += count;
    return may_go_on ? edges.starts[count] : size;
  }

  void hand_on() {
    if (size_ > 0) receive_({words_.data(), std::exchange(size_, 0)});
  }

 private:
  const Receiver& receive_;
  std::size_t size_ = 0;
  std::array<Word, kWordBatch> words_;
};

// Steps past one character, or a run of ASCII letters.
WordSplitter::Role WordSplitter::read_role(std::string_view text, std::size_t& position) {
  if (is_alnum(text[position])) {
    while (position < text.size() && is_alnum(text[position])) ++position;
    return Role::letter;
  }
  if (const char c = text[position]; is_ascii(c)) {
    ++position;
    return c == '$' || c == '%' ? Role::alone : Role::separator;
  }
  const int character = next_character(text, position);
  const auto category = U_GET_GC_MASK(character);
  if ((category & U_GC_M_MASK) != 0) return Role::mark;
  if ((category & U_GC_SC_MASK) != 0) return Role::alone;
  if ((category & (U_GC_L_MASK | U_GC_N_MASK)) == 0) return Role::separator;
  return in_unspaced_script(character) ? Role::alone : Role::letter;
}

void WordSplitter::feed(std::string_view piece, bool last, const Receiver& receive) {
  Batch batch(receive);
  std::size_t start = 0;
  for (std::size_t next = 0; next < piece.size();) {
    const std::size_t at = next;
    if (open_ == Role::separator) next += batch.add_ascii_words(piece.substr(at), last);
    if (next > at) continue;
    const Role role = read_role(piece, next);
    if (role == Role::mark || (role == Role::letter && open_ == Role::letter)) continue;
    if (open_ != Role::separator) end_word(piece.substr(start, at - start), batch);
    open_ = role;
    start = at;
  }
  if (open_ != Role::separator) {
    if (last) {
      end_word(piece.substr(start), batch);
      open_ = Role::separator;
    } else {
      carried_ += piece.substr(start, kMaxWordBytes + 1 - carried_.size());
    }
  }
  batch.hand_on();
}

void WordSplitter::end_word(std::string_view rest, Batch& batch) {
  rest = rest.substr(0, kMaxWordBytes + 1 - carried_.size());
  if (carried_.empty()) {
    batch.add(rest);
    return;
  }
  joined_.assign(carried_).append(rest);
  carried_.clear();
  batch.add(joined_);
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> all;
  WordSplitter().feed(fold(text), true, [&](Words words) {
    for (const Word& word : words) all.emplace_back(word.text());
  });
  return all;
}

std::string phrase_of(std::span<const std::string> words) {
  std::string phrase;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && !(is_unspaced(words[i - 1]) && is_unspaced(words[i]))) phrase += ' ';
    phrase += words[i];
  }
  return phrase;
}

bool is_unspaced(std::string_view word) {
  std::size_t position = 0;
  return !word.empty() && !is_ascii(word.front()) &&
         in_unspaced_script(next_character(word, position));
}

}  // namespace riddle
