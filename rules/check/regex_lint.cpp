#include "rules/check/regex_lint.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <charconv>

#include "base/strings.h"
#include "mail/text/fold.h"

namespace riddle {
namespace {

constexpr std::string_view kCase = "upper and lower case";
constexpr std::string_view kLines = "line breaks and tabs";
constexpr std::string_view kSpaces = "runs of white space";
constexpr std::string_view kCharacters = "invisible characters and other forms of letters";

// What some escapes stand for, in place of a character.
constexpr int kAnySpace = -2;
constexpr int kCapitals = -3;
constexpr int kSmallLetters = -4;
constexpr int kBothCases = -5;
constexpr int kOtherAtom = -6;

bool is_line_break(int atom) { return atom >= '\t' && atom <= '\r'; }

class RegexReader {
 public:
  explicit RegexReader(std::string_view regex) : rest_(regex) {}

  std::string_view find_loss() {
    for (bool after_space = false; !rest_.empty() && loss_.empty();) {
      const bool is_space = read_item();
      const unsigned times = take_least_repeats();
      if (is_space && (after_space ? 1 : 0) + times > 1 && !is_spaced_out_) loss_ = kSpaces;
      after_space = is_space && times > 0;
    }
    return loss_;
  }

 private:
  bool take(std::string_view text) { return take_prefix(rest_, text); }

  std::string_view take_through(std::string_view end) {
    const std::string_view taken = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(std::min(taken.size() + end.size(), rest_.size()));
    return taken;
  }

  // Returns whether it can match only white space.
  bool read_item() {
    if (take("\\Q")) {
      take_through("\\E");
    } else if (take("(?")) {
      read_flags();
    } else if (take("[")) {
      return read_class();
    } else {
      const bool is_escape = rest_.starts_with('\\');
      const int atom = take_atom();
      if (atom == kCapitals && !ignores_case_) loss_ = kCase;
      if (is_line_break(atom) && !is_spaced_out_ && !is_optional()) loss_ = kLines;
      // One that is typed as it is gets folded with the text, unless nothing is left of it.
      if (is_escape ? is_lost(atom) : is_invisible(atom)) loss_ = kCharacters;
      return atom == ' ' || atom == kAnySpace;
    }
    return false;
  }

  void read_flags() {
    const std::string_view flags = rest_.substr(0, rest_.find_first_not_of("imsx-"));
    const std::string_view on = flags.substr(0, flags.find('-'));
    if (contains(on, "m")) loss_ = kLines;
    if (contains(flags.substr(on.size()), "i")) loss_ = kCase;
    ignores_case_ |= contains(on, "i");
    is_spaced_out_ |= contains(on, "x");
  }

  bool read_class() {
    const bool is_negated = take("^");
    bool upper = false;
    bool lower = false;
    bool lines = false;
    bool space = false;
    bool other = false;
    bool all_lost = true;
    do {
      const int atom = take_atom();
      const bool is_range = rest_.size() > 1 && rest_[1] != ']' && take("-");
      const int last = is_range ? take_atom() : atom;
      upper |= atom == kCapitals || atom == kBothCases || (is_range && u_isupper(atom) != 0);
      lower |= atom == kSmallLetters || atom == kBothCases || u_islower(last) != 0;
      lines |= is_line_break(atom) && !is_range;
      space |= atom == ' ' || atom == kAnySpace;
      other |= atom != ' ' && atom != kAnySpace && !is_line_break(atom);
      all_lost &= is_lost(atom) && is_lost(last);
    } while (!rest_.empty() && !take("]"));
    if (all_lost) loss_ = kCharacters;
    // `[a-z]` is the usual way to say any letter, but `[^a-z]` means capitals too.
    if (!ignores_case_ && upper != lower && upper != is_negated) loss_ = kCase;
    if (lines && !space) loss_ = kLines;
    return space && !other && !is_negated;
  }

  int take_atom() {
    if (take("[:")) return class_named(take_through(":]"));
    const bool is_escape = take("\\");
    std::size_t length = 0;
    const int character = rest_.empty() ? kOtherAtom : next_character(rest_, length);
    rest_.remove_prefix(length);
    if (!is_escape || character >= 0x80 || !is_alpha(static_cast<char>(character)))
      return character;
    if (character == 'x') return take_hex();
    if (character == 'p' || character == 'P') {
      const int named = take("{") ? class_named(take_through("}")) : kBothCases;
      return character == 'P' && named == kSmallLetters ? kCapitals : named;
    }
    if (is_one_of(static_cast<char>(character), "nrtfvR")) return '\n';
    if (character == 's' || character == 'h') return kAnySpace;
    return character == 'w' ? kBothCases : kOtherAtom;
  }

  static int class_named(std::string_view name) {
    if (name == "upper" || name == "Lu" || name == "Lt") return kCapitals;
    if (name == "lower" || name == "Ll") return kSmallLetters;
    if (name == "space" || name == "blank") return kAnySpace;
    return name == "Cf" ? 0x200b : kBothCases;
  }

  int take_hex() {
    std::string_view digits = rest_.substr(0, 2);
    const bool in_braces = take("{");
    if (in_braces) digits = take_through("}");
    unsigned number = 0;
    const char* end = std::from_chars(digits.begin(), digits.end(), number, 16).ptr;
    if (!in_braces) rest_.remove_prefix(end - digits.begin());
    return number <= UCHAR_MAX_VALUE && !U_IS_SURROGATE(number) ? static_cast<int>(number)
                                                                : kOtherAtom;
  }

  bool is_optional() const { return rest_.starts_with('?') || rest_.starts_with('*'); }

  unsigned take_least_repeats() {
    unsigned times = is_optional() ? 0 : 1;
    if (rest_.size() > 1 && rest_.front() == '{' && is_digit(rest_[1])) {
      const std::string_view bounds = take_through("}");
      std::from_chars(bounds.begin() + 1, bounds.end(), times);
    }
    while (take("+") || take("?") || take("*")) {
    }
    return times;
  }

  static std::string folded_form(int character) {
    std::string text = "a";
    append_character(text, character);
    return fold(text + "a");
  }

  static bool is_invisible(int atom) { return atom >= 0x80 && folded_form(atom) == "aa"; }

  // Hyperscan itself undoes a simple change of case.
  static bool is_lost(int atom) {
    if (atom < 0xa0 || u_getCombiningClass(atom) != 0) return false;
    std::string simple = "a";
    append_character(simple, u_foldCase(atom, U_FOLD_CASE_DEFAULT));
    return folded_form(atom) != simple + "a";
  }

  std::string_view rest_;
  std::string_view loss_;
  bool ignores_case_ = false;
  /// With `(?x)`, white space in the regex means nothing.
  bool is_spaced_out_ = false;
};

}  // namespace

std::string lost_by_folding(std::string_view regex) {
  return std::string(RegexReader(regex).find_loss());
}

}  // namespace riddle
