#include "mail/text/look_alikes.h"

#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "base/strings.h"

namespace riddle {
namespace {

// All letters before this one are Latin, and in everyday use.
constexpr int kFirstForeignLetter = 0x250;
// Shorter words may be symbols and units, such as "ΔT" or "αx".
constexpr std::size_t kMinMixedLetters = 3;

struct ForeignLetter {
  UScriptCode script;
  /// The ASCII letter with the same skeleton, or 0.
  char twin = 0;
  /// That, or else the twin of its capital: к and τ pass for k and t in a Latin word.
  char near_twin = 0;
};

// From ICU's confusable skeletons.
class Twins {
 public:
  Twins() {
    UErrorCode status = U_ZERO_ERROR;
    checker_.adoptInstead(uspoof_open(&status));
    // Scripts without case have few look-alikes, and join Latin words in everyday writing.
    const icu::UnicodeSet letters(
        u"[[:L:]&[[[:Cased:]-[:Latin:]-[:Common:]][:Lisu:][:Block=IPA_Extensions:]"
        u"[:Block=Phonetic_Extensions:]]]",
        status);
    if (U_FAILURE(status) != 0) throw std::runtime_error("ICU has no data on look-alike letters");
    for (char c = 'A'; c <= 'z'; ++c) {
      if (is_alpha(c)) by_skeleton_[skeleton_of(c)] += c;
    }
    for (int i = 0; i < letters.size(); ++i) {
      const int letter = letters.charAt(i);
      const char twin = twin_of(letter);
      foreign_[letter] = {uscript_getScript(letter, &status), twin,
                          twin != 0 ? twin : to_lower(twin_of(u_toupper(letter)))};
    }
    for (const int letter : std::u32string_view(U"АВЕКМНОРСТУХаеорсухΑΒΕΖΗΙΚΜΝΟΡΤΥΧαινορυ"))
      native_[{foreign_[letter].script, foreign_[letter].twin}] = letter;
  }

  const ForeignLetter* foreign(int character) const {
    const auto found = foreign_.find(character);
    return found == foreign_.end() ? nullptr : &found->second;
  }

  /// The letter of the modern Russian or Greek alphabet that a Latin one passes for, or 0.
  int in_script(UScriptCode script, int latin) const {
    const auto found = native_.find({script, latin});
    return found == native_.end() ? 0 : found->second;
  }

  /// The small ASCII letter that any character passes for, accents aside, or 0.
  char base_of(int character) const {
    const ForeignLetter* letter = foreign(character);
    if (letter != nullptr && letter->near_twin != 0) return to_lower(letter->near_twin);
    icu::UnicodeString base = skeleton_of(character);
    while (base.length() > 1 && (U_GET_GC_MASK(base[base.length() - 1]) & U_GC_M_MASK) != 0)
      base.truncate(base.length() - 1);
    const auto found = by_skeleton_.find(base);
    return found == by_skeleton_.end() ? '\0' : to_lower(found->second.back());
  }

 private:
  icu::UnicodeString skeleton_of(int character) const {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeString skeleton;
    return uspoof_getSkeletonUnicodeString(checker_.getAlias(), 0, icu::UnicodeString(character),
                                           skeleton, &status);
  }

  // I and l have one skeleton, so the case chooses.
  char twin_of(int letter) const {
    const auto found = by_skeleton_.find(skeleton_of(letter));
    if (found == by_skeleton_.end()) return 0;
    return u_islower(letter) != 0 ? found->second.back() : found->second.front();
  }

  icu::LocalUSpoofCheckerPointer checker_;
  std::map<icu::UnicodeString, std::string> by_skeleton_;
  std::unordered_map<int, ForeignLetter> foreign_;
  std::map<std::pair<UScriptCode, int>, int> native_;
};

const Twins& twins() {
  static const Twins kTwins;
  return kTwins;
}

const ForeignLetter* as_foreign(int character) {
  // The first test spares most mail the making of the table.
  const bool may_be = character >= kFirstForeignLetter && u_isalpha(character) != 0;
  return may_be ? twins().foreign(character) : nullptr;
}

bool has_foreign_letter(std::string_view text) {
  for (std::size_t next = ascii_prefix(text); next < text.size();
       next += ascii_prefix(text.substr(next))) {
    if (as_foreign(next_character(text, next)) != nullptr) return true;
  }
  return false;
}

bool is_latin(int character) {
  return character < kFirstForeignLetter ? u_isalpha(character) != 0
                                         : u_hasBinaryProperty(character, UCHAR_CASED) != 0;
}

bool is_inside_words(int character) {
  return character >= 0x80 &&
         ((U_GET_GC_MASK(character) & U_GC_M_MASK) != 0 ||
          u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0);
}

// A word with at least one foreign letter.
struct ForeignWord {
  std::size_t begin = 0;
  std::size_t end = 0;
  UScriptCode script = USCRIPT_INVALID_CODE;
  std::size_t foreign = 0;
  std::size_t twins = 0;
  std::size_t near_twins = 0;
  std::vector<int> latin;

  bool is_mixed() const { return !latin.empty(); }
  /// As "τhis" does, but also the honest "μsec".
  bool may_pass_for_latin() const { return is_mixed() && near_twins == foreign; }
  bool passes_for_latin() const {
    return is_mixed() ? may_pass_for_latin() && (twins > 0 || latin.size() > kMinMixedLetters)
                      : twins == foreign;
  }
  bool passes_for_foreign() const {
    return std::ranges::all_of(latin, [&](int c) { return riddle::twins().in_script(script, c); });
  }
};

std::vector<ForeignWord> foreign_words_in(std::string_view text) {
  std::vector<ForeignWord> words;
  ForeignWord word;
  for (std::size_t next = 0; next <= text.size();) {
    word.end = next;
    const int character = next < text.size() ? next_character(text, next) : (++next, ' ');
    if (const ForeignLetter* letter = as_foreign(character)) {
      word.script = letter->script;
      ++word.foreign;
      word.twins += letter->twin != 0 ? 1 : 0;
      word.near_twins += letter->near_twin != 0 ? 1 : 0;
    } else if (is_latin(character)) {
      word.latin.push_back(character);
    } else if (!is_inside_words(character)) {
      if (word.foreign > 0) words.push_back(std::move(word));
      word = {.begin = next};
    }
  }
  return words;
}

void append_in_script(std::string& out, std::string_view word, UScriptCode script) {
  for (std::size_t next = 0; next < word.size();) {
    const int character = next_character(word, next);
    const ForeignLetter* letter = script == USCRIPT_LATIN ? as_foreign(character) : nullptr;
    const int twin = letter != nullptr ? letter->near_twin : twins().in_script(script, character);
    append_character(out, twin != 0 ? twin : character);
  }
}

}  // namespace

bool replace_look_alikes(std::string& text) {
  if (!has_foreign_letter(text)) return false;
  const std::vector<ForeignWord> words = foreign_words_in(text);
  // Words that can be read in only one way tell how to read the others.
  std::ptrdiff_t lead_of_latin = 0;
  for (const ForeignWord& word : words)
    lead_of_latin += (word.passes_for_latin() ? 1 : 0) - (word.passes_for_foreign() ? 1 : 0);

  std::string out;
  std::size_t copied = 0;
  bool mixes_scripts = false;
  for (const ForeignWord& word : words) {
    const bool as_latin = word.passes_for_latin() ? !word.passes_for_foreign() ||
                                                        lead_of_latin >= (word.is_mixed() ? 0 : 1)
                                                  : word.may_pass_for_latin() && lead_of_latin > 1;
    if (!as_latin && !(word.is_mixed() && word.passes_for_foreign())) continue;
    const bool is_short = word.foreign + word.latin.size() < kMinMixedLetters;
    if (word.is_mixed() && is_short && std::abs(lead_of_latin) <= 1) continue;
    out.append(text, copied, word.begin - copied);
    append_in_script(out, std::string_view(text).substr(word.begin, word.end - word.begin),
                     as_latin ? USCRIPT_LATIN : word.script);
    copied = word.end;
    mixes_scripts |= word.is_mixed() && !is_short;
  }
  if (copied > 0) text = out.append(text, copied);
  return mixes_scripts;
}

std::string as_ascii_letters(std::string_view text) {
  std::string out(text.substr(0, ascii_prefix(text)));
  for (std::size_t next = out.size(); next < text.size();) {
    const int character = next_character(text, next);
    if (character < 0) continue;
    const char base = character < 0x80 ? '\0' : twins().base_of(character);
    append_character(out, base != 0 ? base : character);
  }
  return out;
}

}  // namespace riddle
