#include "learner/suggest/clues.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"
#include "base/strings.h"
#include "learner/corpus/leaks.h"
#include "learner/corpus/word_runs.h"
#include "mail/text/fold.h"
#include "mail/text/words.h"
#include "rules/operand.h"

namespace riddle {
namespace {

using enum FieldKind;

constexpr std::size_t kMaxWordsOfSample = 2000;
constexpr std::size_t kMaxValuesOfField = 20;

struct PhraseLength {
  std::size_t words;
  std::size_t bytes;

  bool is_reached_by(std::span<const std::string> phrase) const {
    return phrase.size() >= words && phrase_of(phrase).size() >= bytes;
  }
};
constexpr PhraseLength kUsualPhrase{4, 22};
// At the end of a run.
constexpr PhraseLength kShortestInBody{3, 14};
constexpr PhraseLength kShortestInSubject{2, 8};

class ClueFinder {
 public:
  void add(const FieldValues& sample) {
    clues_.in_sample.emplace_back();
    clues_.words.push_back(add_phrases(body_shown, sample.of({body_shown}), kShortestInBody));
    std::vector<std::string> subjects = sample.of({subject_shown});
    std::ranges::transform(subjects, subjects.begin(), without_filter_tags);
    add_phrases(subject_shown, subjects, kShortestInSubject);
    for (const FieldKind kind : {from_name, attachment_name, url_domain}) {
      const std::span values(sample.of({kind}));
      for (const std::string& value : values.first(std::min(values.size(), kMaxValuesOfField))) {
        const bool is_unfit =
            value.find_first_of(kind == url_domain ? "*?" : "0123456789") != std::string::npos;
        if (!is_unfit) note({.field = {kind}, .op = Operator::is, .typed = {fold(value)}}, 0, 0);
      }
    }
  }

  Clues finish() {
    std::vector<Clue> shared;
    std::vector<std::size_t> renumbered;
    for (Clue& clue : clues_.all) {
      const bool is_kept = std::popcount(clue.samples) > 1 &&
                           operand_problem(clue.condition, clue.condition.typed.front()).empty();
      renumbered.push_back(is_kept ? shared.size() : SIZE_MAX);
      if (is_kept) shared.push_back(std::move(clue));
    }
    for (std::vector<Occurrence>& occurrences : clues_.in_sample) {
      for (Occurrence& one : occurrences) one.clue = renumbered[one.clue];
      std::erase_if(occurrences, [](const Occurrence& one) { return one.clue == SIZE_MAX; });
    }
    clues_.all = std::move(shared);
    return std::move(clues_);
  }

 private:
  // One from each word on. Returns the number of words.
  std::size_t add_phrases(FieldKind kind, std::span<const std::string> values,
                          PhraseLength shortest) {
    const Field field{kind};
    std::size_t place = 0;
    for (const WordRun& run : word_runs(values, [&](std::string_view word) {
           return is_lasting_word(word, field) && std::ranges::none_of(word, is_digit);
         })) {
      for (std::span rest(run); !rest.empty() && place < kMaxWordsOfSample;
           rest = rest.subspan(1), ++place) {
        std::size_t size = 1;
        while (size < rest.size() && !kUsualPhrase.is_reached_by(rest.first(size))) ++size;
        if (shortest.is_reached_by(rest.first(size)))
          note({.field = field, .typed = {phrase_of(rest.first(size))}}, place, place + size);
      }
    }
    return place;
  }

  void note(Condition condition, std::size_t begin, std::size_t end) {
    const auto [known, is_new] = places_.try_emplace(condition.key(), clues_.all.size());
    if (is_new) clues_.all.push_back({std::move(condition)});
    SampleSet& samples = clues_.all[known->second].samples;
    const SampleSet own = SampleSet{1} << (clues_.in_sample.size() - 1);
    if ((samples & own) == 0) clues_.in_sample.back().push_back({known->second, begin, end});
    samples |= own;
  }

  Clues clues_;
  StringMap<std::size_t> places_;
};

}  // namespace

Clues shared_clues(std::span<const FieldValues> samples) {
  ClueFinder finder;
  for (const FieldValues& sample : samples) finder.add(sample);
  return finder.finish();
}

}  // namespace riddle
