#include "learner/evaluation/budget.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "learner/evaluation/platt_scaling.h"

namespace riddle {
namespace {

// If more of a label looks like the other, the labels are hard to tell apart rather than wrong.
constexpr double kMostSpamMisfiled = 0.35;
constexpr double kMostHamMisfiled = 0.1;
// Under one half, since a misfiled message does more harm than a missing one.
constexpr double kSuspectChance = 0.3;
constexpr std::size_t kSpamForEachSuspect = 100;
// A newsletter seen once scores like the least clear spam, and rules that never learn one lose the
// next. So ham with some support must outscore this share of the spam to be left out.
constexpr double kSpamThatIsUnclear = 0.25;
// Some of what looks misfiled is real ham unlike the rest, and uses up to this share of the budget.
constexpr double kMostSpentOnSuspects = 0.25;
// The more ham is misfiled, the less a label says.
constexpr double kLabelWeight = 0.55;
constexpr double kSuspectsThatHalveTrust = 6;
// Other folds would give a message a somewhat different score, so it counts in parts around its
// own.
constexpr std::array kSpread{-0.4, -0.2, 0.0, 0.2, 0.4};
// Where the labels lie apart, the cut moves up into the gap, until it costs this share of spam.
constexpr double kSpamThatCostsNothing = 0.01;

using Scores = std::span<const ScoredRow>;

std::size_t count_above(Scores scores, double cut) {
  return std::ranges::count_if(scores, [&](const ScoredRow& one) { return one.score > cut; });
}

// With k of n above the cut, the next ham is above it with a chance of (k + 1) / (n + 1).
std::size_t affordable(std::size_t ham, double budget) {
  return static_cast<std::size_t>(
      std::max(0.0, std::floor(budget * static_cast<double>(ham + 1) + 1e-9) - 1));
}

// Midway in a gap between scores, with at most `lost` ham above. `ham` falls, and `spam` rises.
double cut_by_count(Scores ham, Scores spam, std::size_t lost) {
  constexpr double kClearance = 1e-3;
  lost = std::min(lost, ham.size() - 1);
  const auto caught = std::ranges::upper_bound(spam, ham[lost].score, {}, &ScoredRow::score);
  // No ham is given up that catches no more spam.
  while (lost > 0 && (caught == spam.end() || ham[lost - 1].score < caught->score)) --lost;
  const double below = ham[lost].score;
  if (below == kNever) return caught == spam.end() ? 1 : caught->score - kClearance;
  return caught == spam.end() ? below + kClearance : (below + caught->score) / 2;
}

std::vector<double> finite_scores(Scores all) {
  std::vector<double> scores;
  for (const ScoredRow& one : all) {
    if (one.score != kNever) scores.push_back(one.score);
  }
  return scores;
}

std::optional<PlattScaling> chances_from(Scores ham, Scores spam) {
  const std::vector<double> of_spam = finite_scores(spam);
  if (of_spam.empty()) return std::nullopt;
  const PlattScaling fit = fit_platt_scaling(finite_scores(ham), of_spam);
  const bool is_sound = fit.slope > 0 && fit.spam_filed_as_ham <= kMostSpamMisfiled &&
                        fit.ham_filed_as_spam <= kMostHamMisfiled;
  return is_sound ? std::optional(fit) : std::nullopt;
}

// The second or third highest ham is a matter of luck, or is misfiled; but the curve alone would
// miss a rare kind of ham that scores high. So each message above the cut counts as a mean of two
// chances that it is ham: by its score, and, with `label_weight`, by its label too. Those add up
// to `lost`.
double cut_by_chances(Scores ham, Scores spam, const PlattScaling& chances, double label_weight,
                      double lost) {
  std::vector<std::pair<double, double>> ham_at_score;
  for (const bool filed_as_spam : {false, true}) {
    for (const double score : finite_scores(filed_as_spam ? spam : ham)) {
      const double misfiled = chances.chance_of_misfiling(score, filed_as_spam);
      const double chance = (1 - label_weight) * (1 - chances.chance_of_spam(score)) +
                            label_weight * (filed_as_spam ? misfiled : 1 - misfiled);
      for (const double shift : kSpread)
        ham_at_score.emplace_back(score + shift, chance / kSpread.size());
    }
  }
  std::ranges::sort(ham_at_score, std::greater());
  for (const auto& [score, chance] : ham_at_score) {
    lost -= chance;
    if (lost < 0) return score;
  }
  return ham_at_score.back().first;
}

// Moves the suspects out of `scores`, keeping the order of both. Some message always stays.
std::vector<ScoredRow> take_suspects(std::vector<ScoredRow>& scores, bool filed_as_spam,
                                     const PlattScaling& chances) {
  const auto taken = std::ranges::stable_partition(scores, [&](const ScoredRow& one) {
    return one.score == kNever || one.support == LabelSupport::strong ||
           chances.chance_of_misfiling(one.score, filed_as_spam) <= kSuspectChance;
  });
  if (taken.size() == scores.size()) return {};
  std::vector<ScoredRow> suspects(taken.begin(), taken.end());
  scores.erase(taken.begin(), taken.end());
  return suspects;
}

double quantile_of(Scores rising, double share) {
  return rising[static_cast<std::size_t>(share * static_cast<double>(rising.size()))].score;
}

// The messages of each label, parted into the suspects and the others.
struct Sifted {
  Sifted(Scores all_ham, Scores all_spam, const std::optional<PlattScaling>& chances)
      : ham(all_ham.begin(), all_ham.end()), spam(all_spam.begin(), all_spam.end()) {
    if (!chances) return;
    odd_ham = take_suspects(ham, false, *chances);
    odd_spam = take_suspects(spam, true, *chances);
  }

  std::vector<ScoredRow> ham;
  std::vector<ScoredRow> spam;
  std::vector<ScoredRow> odd_ham;
  std::vector<ScoredRow> odd_spam;
};

void name_suspects(const Sifted& sifted, Scores all_spam, Calibration& result) {
  const bool are_many = sifted.odd_ham.size() + sifted.odd_spam.size() >=
                        std::max(kMinSuspects, all_spam.size() / kSpamForEachSuspect);
  const double clear_spam = quantile_of(all_spam, kSpamThatIsUnclear);
  for (const ScoredRow& one : sifted.odd_ham) {
    result.suspects.push_back(one.row);
    if (are_many && (one.support == LabelSupport::none || one.score > clear_spam))
      result.left_out.push_back(one.row);
  }
  for (const ScoredRow& one : sifted.odd_spam) {
    result.suspects.push_back(one.row);
    if (are_many) result.left_out.push_back(one.row);
  }
  result.ham_discounted = are_many ? sifted.odd_ham.size() : 0;
}

}  // namespace

Calibration calibrate(std::vector<ScoredRow> ham, std::vector<ScoredRow> spam, const Budget& budget,
                      bool smooth) {
  std::ranges::stable_sort(ham, std::greater(), &ScoredRow::score);
  std::ranges::stable_sort(spam, {}, &ScoredRow::score);
  Calibration result{
      .budget = budget.share,
      .ham_needed = static_cast<std::size_t>(std::ceil(1 / budget.share - 1 - 1e-9))};
  const std::optional<PlattScaling> chances = smooth ? chances_from(ham, spam) : std::nullopt;
  const Sifted sifted(ham, spam, chances);
  name_suspects(sifted, spam, result);
  const Scores real_ham = result.ham_discounted > 0 ? sifted.ham : ham;

  const auto next = static_cast<double>(real_ham.size() + 1);
  result.budget_used = budget.is_stated ? budget.share : std::max(budget.share, 1 / next);
  if (chances) {
    const double allowed = result.budget_used * next;
    const double trust =
        1 / (1 + static_cast<double>(sifted.odd_ham.size()) / kSuspectsThatHalveTrust);
    const double cut = cut_by_chances(ham, spam, *chances, kLabelWeight * trust,
                                      allowed * (1 - kMostSpentOnSuspects * (1 - trust)));
    const double even_odds = -chances->offset / chances->slope;
    result.cut =
        std::max(cut, std::min(even_odds, quantile_of(sifted.spam, kSpamThatCostsNothing) - 1));
  } else {
    result.cut = cut_by_count(ham, spam, affordable(ham.size(), result.budget_used));
  }
  result.cut = std::max(result.cut, budget.least_cut);
  if (budget.least_spam_missed > 0)
    result.cut = std::max(result.cut, quantile_of(sifted.spam, budget.least_spam_missed));
  result.ham_lost = {count_above(real_ham, result.cut), real_ham.size()};
  result.spam_caught = {count_above(spam, result.cut), spam.size()};
  return result;
}

}  // namespace riddle
