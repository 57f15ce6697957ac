#include "learner/training_setup.h"

#include <algorithm>
#include <map>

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

// Mail that counts for more was sorted with care, and is what the rules most need to learn. Nor is
// it by accident that all of a sender's several messages have one label, as a newsletter's do.
void clear_suspects(const Corpus& corpus, std::span<const Row> rows, std::vector<Row>& suspects) {
  std::map<std::uint64_t, Counts> by_origin;
  for (const Row row : rows) {
    const Sample& sample = corpus.samples[row];
    ++by_origin.try_emplace(sample.origin, corpus.labels.size()).first->second[sample.label];
  }
  std::erase_if(suspects, [&](Row row) {
    const Sample& sample = corpus.samples[row];
    const Counts& counts = by_origin[sample.origin];
    const bool is_habit =
        sample.origin != 0 && counts[sample.label] > 1 && counts[sample.label] == sum(counts);
    return sample.weight > 1 || is_habit;
  });
}

// Whether to learn without its suspects, after learning without `left_out`.
bool needs_cleaning(const Calibration& calibration, std::vector<Row> left_out) {
  return calibration.has_many_suspects() &&
         without(calibration.suspects, std::move(left_out)).size() >= kMinSuspects;
}

class BudgetedLearner {
 public:
  BudgetedLearner(const Corpus& corpus, std::span<const Row> rows, Budget budget)
      : corpus_(corpus),
        rows_(rows),
        budget_(budget),
        ham_(corpus.id_of(kHam).value_or(0)),
        spam_(corpus.id_of(kSpam).value_or(0)) {}

  Learned learn_smooth(const TrainingSetup& setup) {
    if (corpus_.has_narrow_ham) budget_.least_spam_missed = kSpamMissedWithNarrowHam;
    Calibration calibration = calibrate_out_of_fold(setup, rows_);
    // Misfiled mail blurs all scores, so those that place the cut come from rules without it.
    std::vector<Row> left_out;
    for (int round = 0; round < kMostCleanings && needs_cleaning(calibration, left_out); ++round) {
      left_out = calibration.suspects;
      calibration = calibrate_out_of_fold(setup, without(rows_, left_out));
    }
    calibration.suspects_left_out = !left_out.empty();
    if (calibration.suspects_left_out)
      final_.emplace(corpus_, setup, without(rows_, calibration.suspects));
    Fitted& fitted = final_ ? *final_ : final_.emplace(corpus_, setup, rows_);
    const SpamRanking ranking = ranking_of(fitted);
    // These rules may differ from those of the folds.
    calibration.cut =
        std::max(calibration.cut, ranking.score_without_evidence() + kLeastEvidence / 2);
    return {rule_set_of(fitted.table, ranking.with_cut(calibration.cut)), calibration};
  }

  Learned learn_coarse(const TrainingSetup& setup) {
    std::optional<TrainingSetup> best;
    Calibration calibration;
    double most_caught = 0;
    for (const double cost : kFalsePositiveCosts) {
      const TrainingSetup tried = with_false_positive_cost(setup, cost);
      Calibration found = calibrate_out_of_fold(tried, rows_);
      most_caught = std::max(most_caught, found.spam_caught.value());
      // The more cautious list wins unless it is clearly worse: its rules depend less on luck.
      if (found.spam_caught.value() < most_caught - kCaughtSlack) continue;
      best.emplace(tried);
      calibration = std::move(found);
    }
    Fitted fitted(corpus_, *best, rows_);
    const SpamRanking ranking = ranking_of(fitted);
    // A few rules can come out unlike those of the folds. They must at least keep the budget on
    // the mail that they were learned from.
    const Calibration on_own_mail =
        calibrate_on({{rows_.begin(), rows_.end()}}, {ranking.scores(rows_)}, setup);
    calibration.cut = std::max(calibration.cut, on_own_mail.cut);
    return {rule_set_of(fitted.table, ranking.with_cut(calibration.cut)), calibration};
  }

 private:
  SpamRanking ranking_of(Fitted& fitted) const {
    return {fitted.model, fitted.table.data(), fitted.examples, ham_, spam_};
  }

  TrainingSetup with_false_positive_cost(TrainingSetup setup, double cost) const {
    if (setup.costs.empty()) setup.costs = equal_costs(corpus_.labels.size());
    setup.costs[ham_][spam_] *= cost;
    // Only what rules call spam can be dropped; the default rule cannot.
    setup.parameters.target = spam_;
    return setup;
  }

  // All rows are scored, but only the `trusted` ones are learned from.
  Calibration calibrate_out_of_fold(const TrainingSetup& setup, std::span<const Row> trusted) {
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
        final_.emplace(corpus_, single, trusted);
        return;
      }
      Fitted fitted(corpus_, single, without(trusted, folds[fold]));
      scores[fold] = ranking_of(fitted).scores(folds[fold]);
      without_evidence[fold] = ranking_of(fitted).score_without_evidence();
    });
    if (setup.algorithm.has_smooth_scores)
      budget_.least_cut = sum(without_evidence) / kBudgetFolds + kLeastEvidence;
    Calibration calibration = calibrate_on(folds, scores, setup);
    clear_suspects(corpus_, rows_, calibration.suspects);
    return calibration;
  }

  Calibration calibrate_on(const std::vector<std::vector<Row>>& folds,
                           const std::vector<std::vector<double>>& scores,
                           const TrainingSetup& setup) const {
    std::vector<std::vector<ScoredRow>> by_label(corpus_.labels.size());
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      for (std::size_t i = 0; i < folds[fold].size(); ++i) {
        by_label[corpus_.samples[folds[fold][i]].label].push_back(
            {folds[fold][i], scores[fold][i]});
      }
    }
    if (by_label[ham_].empty() || by_label[spam_].empty())
      fail<TooLittleMail>("too little mail: nearly all of one label is the same text");
    return calibrate(std::move(by_label[ham_]), std::move(by_label[spam_]), budget_,
                     setup.algorithm.has_smooth_scores);
  }

  const Corpus& corpus_;
  std::span<const Row> rows_;
  Budget budget_;
  LabelId ham_;
  LabelId spam_;
  std::optional<Fitted> final_;
};

}  // namespace

Learned learn_rules(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows) {
  if (const auto budget = setup.parameters.max_false_positives) {
    BudgetedLearner learner(corpus, rows, {*budget, setup.parameters.budget_is_stated});
    return setup.algorithm.has_smooth_scores ? learner.learn_smooth(setup)
                                             : learner.learn_coarse(setup);
  }
  const Fitted fitted(corpus, setup, rows);
  return {rule_set_of(fitted.table, fitted.model)};
}

std::vector<Suspect> suspects_in(const Corpus& corpus, const Calibration& calibration) {
  std::vector<Suspect> suspects;
  for (const Row row : calibration.suspects)
    suspects.push_back({corpus.samples[row].source, corpus.labels[corpus.samples[row].label]});
  return suspects;
}

std::vector<std::vector<Row>> make_folds(const Corpus& corpus, std::span<const Row> rows,
                                         std::size_t folds, std::uint64_t seed) {
  std::map<Row, std::vector<Row>> by_cluster;
  for (const Row row : rows) by_cluster[corpus.samples[row].cluster].push_back(row);
  if (by_cluster.size() < 2)
    fail<TooLittleMail>("too little mail: all messages have nearly the same text");
  std::vector<std::vector<Row>> clusters;
  for (auto& [first, members] : by_cluster) clusters.push_back(std::move(members));
  Random(seed).shuffle(clusters);

  std::vector<std::vector<Row>> dealt(folds);
  std::vector<std::vector<std::size_t>> filled(corpus.labels.size(),
                                               std::vector<std::size_t>(folds));
  for (const std::vector<Row>& members : clusters) {
    const std::vector<std::size_t>& sizes = filled[corpus.samples[members.front()].label];
    std::size_t fold = 0;
    for (std::size_t other = 1; other < folds; ++other) {
      if (std::pair(sizes[other], dealt[other].size()) < std::pair(sizes[fold], dealt[fold].size()))
        fold = other;
    }
    for (const Row row : members) {
      dealt[fold].push_back(row);
      ++filled[corpus.samples[row].label][fold];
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
