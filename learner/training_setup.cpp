#include "learner/training_setup.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/hash.h"
#include "learner/fitting.h"

namespace riddle {
namespace {

constexpr std::size_t kBudgetFolds = 5;
constexpr int kMostCleanings = 2;

// A few rules leave little room for a cut, so they are also learned with ever more costly false
// positives.
constexpr std::array kFalsePositiveCosts{1.0, 4.0, 16.0};
constexpr double kCaughtSlack = 0.05;

// Spam needs evidence of spam: so much, in log-odds, beyond what a message that has none scores.
constexpr double kLeastEvidence = 1;
// With narrow ham nothing shows where other ham would score, so only clear spam is called spam.
constexpr double kSpamMissedWithNarrowHam = 0.2;

struct Scored {
  std::vector<ScoredRow> ham;
  std::vector<ScoredRow> spam;
  /// Of a message that triggers no rule, in the mean of the folds.
  double without_evidence = 0;
};

class BudgetedLearner {
 public:
  BudgetedLearner(const Corpus& corpus, std::span<const Row> rows, Budget budget)
      : corpus_(corpus),
        rows_(rows),
        support_(label_support_among(corpus, rows)),
        budget_(budget),
        ham_(corpus.id_of(kHam).value_or(0)),
        spam_(corpus.id_of(kSpam).value_or(0)) {}

  Learned learn_smooth(const TrainingSetup& setup) {
    if (corpus_.has_narrow_ham) budget_.least_spam_missed = kSpamMissedWithNarrowHam;
    Scored scored = score_out_of_fold(setup, rows_);
    std::vector<Row> left_out = calibrate_on(scored, setup).left_out;
    // Misfiled mail blurs all scores, so those that place the cut come from rules without it.
    for (int round = 0; round < kMostCleanings && !left_out.empty(); ++round) {
      of_all_rows_.reset();
      scored = score_out_of_fold(setup, without(rows_, left_out));
      const std::vector<Row> before = std::exchange(left_out, calibrate_on(scored, setup).left_out);
      if (without(left_out, before).size() < kMinSuspects) break;
    }
    const Fitted fitted = left_out.empty() && of_all_rows_
                              ? std::move(*of_all_rows_)
                              : fit_model(corpus_, setup, without(rows_, left_out));
    const SpamRanking ranking = ranking_of(fitted);
    // These rules may differ from those of the folds.
    budget_.least_cut = std::max(scored.without_evidence + kLeastEvidence,
                                 ranking.score_without_evidence() + kLeastEvidence / 2);
    const Calibration calibration = calibrate_on(scored, setup);
    return {rule_set_of(fitted.table.schema, ranking.with_cut(calibration.cut)), calibration};
  }

  Learned learn_coarse(const TrainingSetup& setup) {
    std::optional<TrainingSetup> best;
    Scored scored;
    double most_caught = 0;
    for (const double cost : kFalsePositiveCosts) {
      const TrainingSetup tried = with_false_positive_cost(setup, cost);
      Scored found = score_out_of_fold(tried, rows_);
      const double caught = calibrate_on(found, setup).spam_caught.value();
      most_caught = std::max(most_caught, caught);
      // The more cautious list wins unless it is clearly worse: its rules depend less on luck.
      if (caught < most_caught - kCaughtSlack) continue;
      best.emplace(tried);
      scored = std::move(found);
    }
    const Fitted fitted = fit_model(corpus_, *best, rows_);
    const SpamRanking ranking = ranking_of(fitted);
    // A few rules can come out unlike those of the folds. They must at least keep the budget on
    // the mail that they were learned from.
    Scored own_mail;
    add_scores(rows_, ranking.scores(rows_), own_mail);
    budget_.least_cut = calibrate_on(own_mail, setup).cut;
    const Calibration calibration = calibrate_on(scored, setup);
    return {rule_set_of(fitted.table.schema, ranking.with_cut(calibration.cut)), calibration};
  }

 private:
  SpamRanking ranking_of(const Fitted& fitted) const {
    return {fitted.model, fitted.table.data, fitted.examples, ham_, spam_};
  }

  TrainingSetup with_false_positive_cost(TrainingSetup setup, double cost) const {
    if (setup.costs.empty()) setup.costs = equal_costs(corpus_.labels.size());
    setup.costs[ham_][spam_] *= cost;
    // Only what rules call spam can be dropped; the default rule cannot.
    setup.parameters.target = spam_;
    return setup;
  }

  // All rows are scored, but only the `trusted` ones are learned from.
  Scored score_out_of_fold(const TrainingSetup& setup, std::span<const Row> trusted) {
    const auto folds = make_folds(corpus_, rows_, kBudgetFolds, setup.parameters.seed);
    std::vector<std::vector<double>> scores(folds.size());
    std::vector<double> without_evidence(folds.size());
    TrainingSetup single = setup;
    single.parameters.threads = 1;
    // A thread that the last folds leave idle makes the fit that is most likely to be wanted next.
    const unsigned threads = setup.parameters.threads;
    const bool one_more = setup.algorithm.has_smooth_scores && trusted.size() == rows_.size() &&
                          folds.size() % threads != 0;
    parallel_for(folds.size() + (one_more ? 1 : 0), threads, [&](std::size_t fold) {
      if (fold == folds.size()) {
        of_all_rows_.emplace(fit_model(corpus_, single, trusted));
        return;
      }
      const Fitted fitted = fit_model(corpus_, single, without(trusted, folds[fold]));
      scores[fold] = ranking_of(fitted).scores(folds[fold]);
      without_evidence[fold] = ranking_of(fitted).score_without_evidence();
    });
    Scored scored{.without_evidence = sum(without_evidence) / kBudgetFolds};
    for (std::size_t fold = 0; fold < folds.size(); ++fold)
      add_scores(folds[fold], scores[fold], scored);
    return scored;
  }

  void add_scores(std::span<const Row> rows, std::span<const double> scores, Scored& scored) const {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const LabelId label = corpus_.samples[rows[i]].label;
      if (label != ham_ && label != spam_) continue;
      (label == ham_ ? scored.ham : scored.spam).push_back({rows[i], scores[i], support_[rows[i]]});
    }
  }

  Calibration calibrate_on(const Scored& scored, const TrainingSetup& setup) const {
    if (scored.ham.empty() || scored.spam.empty())
      fail<TooLittleMail>("too little mail: nearly all of one label is the same text");
    return calibrate(scored.ham, scored.spam, budget_, setup.algorithm.has_smooth_scores);
  }

  const Corpus& corpus_;
  std::span<const Row> rows_;
  std::vector<LabelSupport> support_;
  Budget budget_;
  LabelId ham_;
  LabelId spam_;
  std::optional<Fitted> of_all_rows_;
};

}  // namespace

Learned learn_rules(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows) {
  if (const auto budget = setup.parameters.max_false_positives) {
    BudgetedLearner learner(corpus, rows, {*budget, setup.parameters.budget_is_stated});
    return setup.algorithm.has_smooth_scores ? learner.learn_smooth(setup)
                                             : learner.learn_coarse(setup);
  }
  const Fitted fitted = fit_model(corpus, setup, rows);
  return {rule_set_of(fitted.table.schema, fitted.model)};
}

std::vector<Suspect> suspects_in(const Corpus& corpus, const Calibration& calibration) {
  std::vector<Suspect> suspects;
  const std::set<Row> left_out(calibration.left_out.begin(), calibration.left_out.end());
  for (const Row row : calibration.suspects) {
    const Sample& sample = corpus.samples[row];
    suspects.push_back({sample.source, corpus.labels[sample.label], left_out.contains(row)});
  }
  return suspects;
}

std::vector<std::vector<Row>> make_folds(const Corpus& corpus, std::span<const Row> rows,
                                         std::size_t folds, std::uint64_t seed) {
  std::map<Row, std::vector<Row>> by_cluster;
  for (const Row row : rows) by_cluster[corpus.samples[row].cluster].push_back(row);
  if (by_cluster.size() < 2)
    fail<TooLittleMail>("too little mail: all messages have nearly the same text");
  // In the order of their hashes, and cut into runs: one message more then moves only a few others.
  std::vector<std::multimap<std::uint64_t, std::vector<Row>>> by_label(corpus.labels.size());
  std::vector<std::size_t> sizes(corpus.labels.size());
  for (auto& [first, members] : by_cluster) {
    const Sample& sample = corpus.samples[std::ranges::min(
        members, {}, [&](Row row) { return corpus.samples[row].identity; })];
    sizes[sample.label] += members.size();
    by_label[sample.label].emplace(hash_of(hash_of(seed, 0), sample.identity), std::move(members));
  }
  std::vector<std::vector<Row>> dealt(folds);
  for (LabelId label = 0; label < by_label.size(); ++label) {
    std::size_t before = 0;
    for (const auto& [hash, members] : by_label[label]) {
      const std::size_t run = (2 * before + members.size()) * folds / (2 * sizes[label]);
      // Each label starts elsewhere, or two clusters alone would share a fold.
      std::ranges::copy(members, std::back_inserter(dealt[(run + label) % folds]));
      before += members.size();
    }
  }
  return dealt;
}

std::vector<Row> without(std::span<const Row> rows, std::vector<Row> left_out) {
  std::ranges::sort(left_out);
  std::vector<Row> rest(rows.begin(), rows.end());
  std::erase_if(rest, [&](Row row) { return std::ranges::binary_search(left_out, row); });
  return rest;
}

}  // namespace riddle
