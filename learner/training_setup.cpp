#include "learner/training_setup.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/strings.h"
#include "learner/features/feature_table.h"

namespace riddle {
namespace {

constexpr std::size_t kBudgetFolds = 5;

// A few rules leave little room for a cut, so they are also learned with ever more costly false
// positives.
constexpr std::array kFalsePositiveCosts{1.0, 4.0, 16.0};
constexpr double kCaughtSlack = 0.05;

// n near-copies weigh as n^0.5 messages, and n messages of one list or sender as n^0.7.
constexpr double kClusterDiscount = 0.5;
constexpr double kOriginDiscount = 0.3;

void discount_repeats(const Corpus& corpus, Examples& examples) {
  std::map<Row, double> clusters;
  std::map<std::pair<std::uint64_t, LabelId>, double> origins;
  for (const Example& example : examples) {
    const Sample& sample = corpus.samples[example.row];
    ++clusters[sample.cluster];
    ++origins[{sample.origin, sample.label}];
  }
  for (auto& [row, weight] : examples) {
    const Sample& sample = corpus.samples[row];
    weight *= std::pow(clusters[sample.cluster], -kClusterDiscount);
    if (sample.origin != 0)
      weight *= std::pow(origins[{sample.origin, sample.label}], -kOriginDiscount);
  }
}

// A model with the table that gives its attributes their meaning.
struct Fitted {
  Fitted(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows)
      : table(corpus, rows, setup.parameters.features) {
    Dataset& data = table.data();
    if (!setup.costs.empty()) data.set_costs(setup.costs);
    examples = data.examples(rows);
    for (auto& [row, weight] : examples) weight *= corpus.samples[row].weight;
    if (setup.parameters.discount_repeats) discount_repeats(corpus, examples);
    model = setup.algorithm.learn(data, examples, setup.parameters);
    std::erase_if(model.rules, [&](const LearnedRule& rule) { return table.is_vetoed(rule); });
  }

  FeatureTable table;
  Examples examples;
  Model model;
};

RuleSet rule_set_of(const FeatureTable& table, const Model& model) {
  RuleSet set = table.to_rule_set(model);
  std::map<std::string, std::size_t> uses;
  for (std::size_t i = 0; i < set.rules.size(); ++i) {
    Rule& rule = set.rules[i];
    if (model.weighting == Weighting::accuracy) rule.accuracy = four_digits(model.rules[i].weight);
    if (const std::size_t use = ++uses[rule.id]; use > 1) rule.id += fmt::format("-{}", use);
  }
  return set;
}

class BudgetedLearner {
 public:
  BudgetedLearner(const Corpus& corpus, std::span<const Row> rows)
      : corpus_(corpus), rows_(rows), ham_(id_of(kHam)), spam_(id_of(kSpam)) {}

  Learned learn(const TrainingSetup& setup, double budget) {
    std::optional<TrainingSetup> best;
    Calibration calibration;
    double most_caught = 0;
    const bool is_coarse = !setup.algorithm.has_smooth_scores;
    for (const double cost :
         std::span(kFalsePositiveCosts).first(is_coarse ? kFalsePositiveCosts.size() : 1)) {
      const TrainingSetup tried = is_coarse ? with_false_positive_cost(setup, cost) : setup;
      Calibration found = calibrate_out_of_fold(tried, budget);
      most_caught = std::max(most_caught, found.spam_caught.value());
      // The more cautious list wins unless it is clearly worse: its rules depend less on luck.
      if (found.spam_caught.value() < most_caught - kCaughtSlack) continue;
      best.emplace(tried);
      calibration = std::move(found);
    }
    // Mail that counts for more was sorted with care, and is what the rules most need to learn.
    std::erase_if(calibration.suspects, [&](Row row) { return corpus_.samples[row].weight > 1; });
    const std::vector<Row> rows =
        without(rows_, calibration.suspects_left_out ? calibration.suspects : std::vector<Row>());
    if (rows.size() != rows_.size()) final_.reset();
    Fitted& fitted = final_ ? *final_ : final_.emplace(corpus_, *best, rows);
    const SpamRanking ranking = ranking_of(fitted);
    if (is_coarse) {
      // A few rules can come out unlike those of the folds. They must at least keep the budget on
      // the mail that they were learned from.
      const Calibration on_own_mail = calibrate_on({rows}, {ranking.scores(rows)}, setup, budget);
      calibration.cut = std::max(calibration.cut, on_own_mail.cut);
    }
    return {rule_set_of(fitted.table, ranking.with_cut(calibration.cut)), calibration};
  }

 private:
  LabelId id_of(std::string_view label) const {
    return static_cast<LabelId>(std::ranges::find(corpus_.labels, label) - corpus_.labels.begin());
  }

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

  Calibration calibrate_out_of_fold(const TrainingSetup& setup, double budget) {
    const auto folds = make_folds(corpus_, rows_, kBudgetFolds, setup.parameters.seed);
    std::vector<std::vector<double>> scores(folds.size());
    TrainingSetup single = setup;
    single.parameters.threads = 1;
    // A thread that the last folds leave idle makes the fit that is most likely to be wanted next.
    const unsigned threads = setup.parameters.threads;
    const bool one_more = setup.algorithm.has_smooth_scores && folds.size() % threads != 0;
    parallel_for(folds.size() + (one_more ? 1 : 0), threads, [&](std::size_t fold) {
      if (fold == folds.size()) {
        final_.emplace(corpus_, single, rows_);
        return;
      }
      Fitted fitted(corpus_, single, without(rows_, folds[fold]));
      scores[fold] = ranking_of(fitted).scores(folds[fold]);
    });
    return calibrate_on(folds, scores, setup, budget);
  }

  Calibration calibrate_on(const std::vector<std::vector<Row>>& folds,
                           const std::vector<std::vector<double>>& scores,
                           const TrainingSetup& setup, double budget) const {
    std::vector<std::vector<ScoredRow>> by_label(corpus_.labels.size());
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      for (std::size_t i = 0; i < folds[fold].size(); ++i) {
        by_label[corpus_.samples[folds[fold][i]].label].push_back(
            {folds[fold][i], scores[fold][i]});
      }
    }
    if (by_label[ham_].empty() || by_label[spam_].empty())
      fail<TooLittleMail>("too little mail: nearly all of one label is the same text");
    return calibrate(std::move(by_label[ham_]), std::move(by_label[spam_]), budget,
                     setup.algorithm.has_smooth_scores);
  }

  const Corpus& corpus_;
  std::span<const Row> rows_;
  LabelId ham_;
  LabelId spam_;
  std::optional<Fitted> final_;
};

}  // namespace

Learned learn_rules(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows) {
  if (const auto budget = setup.parameters.max_false_positives) {
    return BudgetedLearner(corpus, rows).learn(setup, *budget);
  }
  const Fitted fitted(corpus, setup, rows);
  return {rule_set_of(fitted.table, fitted.model)};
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
