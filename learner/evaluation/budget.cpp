#include "learner/evaluation/budget.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "learner/core/coverage.h"

namespace riddle {
namespace {

constexpr double kNever = -std::numeric_limits<double>::infinity();

// If more of a label looks like the other, the labels are hard to tell apart rather than wrong.
constexpr double kMostMislabelled = 0.02;
// One or two are as likely to be odd mail, which the rules most need to learn from.
constexpr std::size_t kMinSuspects = 3;

// `own` is sorted with the most suspect first.
std::size_t count_beyond(const std::vector<ScoredRow>& own, double median_of_other, double sign) {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(
      own, [&](const ScoredRow& one) { return sign * one.score > sign * median_of_other; }));
  return static_cast<double>(count) <= kMostMislabelled * static_cast<double>(own.size()) ? count
                                                                                          : 0;
}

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

// The second or third highest ham is a matter of luck, and would make the cut jump from one run to
// the next. So the highest are taken to thin out exponentially, at the rate that they show.
std::optional<double> cut_by_tail(Scores ham, double budget) {
  constexpr double kTailPerBudget = 15;
  constexpr double kLongestTail = 0.05;
  const auto next = static_cast<double>(ham.size() + 1);
  const double share = kTailPerBudget * budget;
  if (budget * next < 1 || share > kLongestTail) return std::nullopt;
  const auto length = static_cast<std::size_t>(share * next);
  const double foot = ham[length].score;
  if (foot == kNever) return std::nullopt;
  double excess = 0;
  for (const ScoredRow& one : ham.first(length)) excess += one.score - foot;
  // The power allows for the rate being only an estimate.
  const auto count = static_cast<double>(length);
  return foot + excess * (std::pow((count + 1) / next / budget, 1 / count) - 1);
}

}  // namespace

SpamRanking::SpamRanking(const Model& model, const Dataset& data, const Examples& examples,
                         LabelId ham, LabelId spam)
    : model_(model), data_(data), ham_(ham), spam_(spam) {
  if (model.mode == Mode::vote) return;
  Coverage coverage(data, examples);
  Bits reaching = coverage.all();
  for (const LearnedRule& rule : model.rules) {
    const Bits rows = reaching & coverage.rows_of(rule.tests);
    const Covered covered = coverage.count(rows, rule.label);
    accuracies_.push_back((covered.positive + 1) / (covered.total() + 2));
    if (rule.label != spam) reaching -= rows;
  }
}

std::vector<double> SpamRanking::scores(std::span<const Row> rows) const {
  std::vector<double> all(rows.size(), kNever);
  // Rising rows keep the rules' columns in the cache.
  std::vector<std::size_t> places(rows.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, {}, [&](std::size_t place) { return rows[place]; });
  for (const std::size_t place : places) {
    const Row row = rows[place];
    double& score = all[place];
    if (model_.mode == Mode::vote) {
      if (std::optional<Counts> votes = model_.votes_on(data_, row)) {
        const double for_spam = std::exchange((*votes)[spam_], kNever);
        score = for_spam - std::ranges::max(*votes);
      }
      continue;
    }
    for (std::size_t i = 0; i < model_.rules.size(); ++i) {
      if (!model_.rules[i].covers(data_, row)) continue;
      if (model_.rules[i].label != spam_) break;
      score = std::max(score, accuracies_[i]);
    }
  }
  return all;
}

Model SpamRanking::with_cut(double cut) const {
  Model model = model_;
  if (model.mode == Mode::vote) {
    model.bias.resize(data_.label_count());
    model.bias[spam_] -= cut;
    model.settle_bias();
  } else {
    model.rules.clear();
    for (std::size_t i = 0; i < model_.rules.size(); ++i) {
      if (model_.rules[i].label != spam_ || accuracies_[i] > cut)
        model.rules.push_back(model_.rules[i]);
    }
  }
  if (model.default_label == spam_) model.default_label = ham_;
  return model;
}

Calibration calibrate(std::vector<ScoredRow> ham, std::vector<ScoredRow> spam, double budget,
                      bool smooth) {
  std::ranges::stable_sort(ham, std::greater(), &ScoredRow::score);
  std::ranges::stable_sort(spam, {}, &ScoredRow::score);
  Calibration result{.budget = budget,
                     .ham_needed = static_cast<std::size_t>(std::ceil(1 / budget - 1 - 1e-9))};
  const std::size_t odd_ham = smooth ? count_beyond(ham, spam[spam.size() / 2].score, 1) : 0;
  const std::size_t odd_spam = smooth ? count_beyond(spam, ham[ham.size() / 2].score, -1) : 0;
  for (std::size_t i = 0; i < odd_ham; ++i) result.suspects.push_back(ham[i].row);
  for (std::size_t i = 0; i < odd_spam; ++i) result.suspects.push_back(spam[i].row);

  // Of the spam that lies in an inbox, only half scores above the median of spam.
  result.suspects_left_out = result.suspects.size() >= kMinSuspects;
  result.ham_discounted = result.suspects_left_out ? 2 * odd_ham : 0;
  const std::span<const ScoredRow> genuine = std::span(ham).subspan(result.ham_discounted);

  result.cut = cut_by_count(genuine, spam, affordable(genuine.size(), budget));
  if (const auto by_tail = smooth ? cut_by_tail(genuine, budget) : std::nullopt) {
    // If all spam lies clear of the tail, the cut can move up into the gap at no cost.
    result.cut = std::max(*by_tail, (*by_tail + spam.front().score) / 2);
  }
  result.ham_lost = {count_above(genuine, result.cut), genuine.size()};
  result.spam_caught = {count_above(spam, result.cut), spam.size()};
  return result;
}

}  // namespace riddle
