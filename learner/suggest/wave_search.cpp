#include "learner/suggest/wave_search.h"

#include <algorithm>
#include <bit>
#include <map>

#include "learner/covering/covering.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxStretches = 6;
constexpr std::size_t kMaxCluesOfStretch = 100;
// With fewer from the text, names and domains are let in.
constexpr std::size_t kEnoughParts = 3;
constexpr std::size_t kLeastNeeded = 2;
// What more of the ham has is a footer or a figure of speech.
constexpr std::size_t kCommonIsOneIn = 200;
constexpr std::size_t kFewHam = 2;
// Unrelated messages share a few phrases too. A wave shares so many, or this share of its words.
constexpr std::size_t kPhrasesOfAWave = 8;
constexpr double kShareOfAWave = 0.25;

using ClueIds = std::vector<std::size_t>;

class WaveSearch {
 public:
  WaveSearch(const Clues& clues, const HamWithClues& ham) : clues_(clues), ham_(ham) {}

  std::optional<WaveRule> rule_for(SampleSet group) const {
    const ClueIds body = shared_by(group, FieldKind::body_shown);
    const double words_shared = static_cast<double>(body.size() * kWordsOfPhrase);
    if (body.size() < kPhrasesOfAWave &&
        words_shared < kShareOfAWave * static_cast<double>(clues_.words[std::countr_zero(group)])) {
      return std::nullopt;
    }
    WaveRule rule{.samples = group};
    const std::size_t stretches = std::min(body.size(), kMaxStretches);
    for (std::size_t i = 0; i < stretches; ++i) {
      add_part({body.begin() + offset(i * body.size() / stretches),
                body.begin() + offset((i + 1) * body.size() / stretches)},
               rule);
    }
    for (const FieldKind kind : {FieldKind::subject_shown, FieldKind::attachment_name,
                                 FieldKind::from_name, FieldKind::url_domain}) {
      if (kind == FieldKind::subject_shown || rule.parts.size() < kEnoughParts)
        add_part(shared_by(group, kind), rule);
    }
    rule.needed = std::max(kLeastNeeded, rule.parts.size() / 2);
    return rule.parts.size() < rule.needed ? std::nullopt : std::optional(rule);
  }

  // Without the sample that keeps the others from sharing most.
  SampleSet without_outlier(SampleSet group) const {
    std::pair<std::size_t, SampleSet> best;
    for (SampleSet rest = group; rest != 0; rest &= rest - 1) {
      const SampleSet others = group & ~(SampleSet{1} << std::countr_zero(rest));
      best = std::max(best, {shared_by(others, FieldKind::body_shown).size(), others});
    }
    return best.second;
  }

 private:
  static constexpr std::size_t kWordsOfPhrase = 4;
  static std::ptrdiff_t offset(std::size_t place) { return static_cast<std::ptrdiff_t>(place); }

  // In the order of the text, and without overlaps.
  ClueIds shared_by(SampleSet group, FieldKind field) const {
    ClueIds shared;
    std::size_t end = 0;
    for (const Occurrence& one : clues_.in_sample[std::countr_zero(group)]) {
      const Clue& clue = clues_.all[one.clue];
      if (clue.condition.field.kind != field || (clue.samples & group) != group ||
          one.begin < end ||
          ham_.with_clue[one.clue].size() > std::max(kFewHam, ham_.messages / kCommonIsOneIn)) {
        continue;
      }
      shared.push_back(one.clue);
      end = one.end;
    }
    return shared;
  }

  // The samples have all of the clues, so one row stands for them, and one for the ham that has
  // none.
  Dataset table_of(const ClueIds& ids) const {
    std::map<std::uint32_t, std::vector<AttributeId>> of_ham;
    std::vector<std::vector<AttributeId>> flags(2);
    for (AttributeId flag = 0; flag < ids.size(); ++flag) {
      flags.front().push_back(flag);
      for (const std::uint32_t message : ham_.with_clue[ids[flag]]) of_ham[message].push_back(flag);
    }
    for (auto& [message, own] : of_ham) flags.push_back(std::move(own));
    std::vector<LabelId> labels(flags.size());
    labels.front() = 1;
    Dataset data(std::move(labels), 2);
    data.set_flags(ids.size(), std::move(flags));
    return data;
  }

  void add_part(ClueIds ids, WaveRule& rule) const {
    // Among equals the search drops the first, and long words are rarer than short ones.
    std::ranges::stable_sort(ids, {}, [&](std::size_t id) {
      const std::string& text = clues_.all[id].condition.typed.front();
      return text.size() * 100 / (1 + std::ranges::count(text, ' '));
    });
    if (ids.size() > kMaxCluesOfStretch) ids.erase(ids.begin(), ids.end() - kMaxCluesOfStretch);
    const Dataset data = table_of(ids);
    Coverage coverage(data, data.all_examples());
    Random random(1);
    // At this level of significance no clue is dropped that keeps even one ham out.
    const auto found = search_specific_to_general(
        coverage, coverage.all(), 1,
        {.heuristic = Heuristic::accuracy, .min_coverage = 1, .significance = 1}, random);
    if (!found || coverage.count(coverage.rows_of(found->tests), 1).negative > 0) return;
    std::vector<Condition>& part = rule.parts.emplace_back();
    for (const Test& test : found->tests) part.push_back(clues_.all[ids[test.attribute]].condition);
  }

  const Clues& clues_;
  const HamWithClues& ham_;
};

}  // namespace

std::optional<WaveRule> search_wave(const Clues& clues, const HamWithClues& ham,
                                    SampleSet samples) {
  const WaveSearch search(clues, ham);
  for (; std::popcount(samples) > 1; samples = search.without_outlier(samples)) {
    if (auto rule = search.rule_for(samples)) return rule;
  }
  return std::nullopt;
}

}  // namespace riddle
