#include "learner/fitting.h"

#include <cmath>
#include <map>

#include "learner/evaluation/evaluation.h"
#include "learner/features/vote_table.h"

namespace riddle {
namespace {

// n near-copies weigh as n^0.5 messages, and n messages of one list or sender as n^0.4.
constexpr double kClusterDiscount = 0.5;
constexpr double kOriginDiscount = 0.6;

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
    // Narrow ham would weigh next to nothing.
    if (sample.origin != 0 && !(corpus.has_narrow_ham && corpus.labels[sample.label] == kHam))
      weight *= std::pow(origins[{sample.origin, sample.label}], -kOriginDiscount);
  }
}

// Also gives the table the costs.
Examples weighted_examples(FeatureTable& table, const TrainingSetup& setup,
                           std::span<const Row> rows) {
  if (!setup.costs.empty()) table.data.set_costs(setup.costs);
  Examples examples = table.data.examples(rows);
  for (auto& [row, weight] : examples) weight *= table.schema.corpus.samples[row].weight;
  return examples;
}

Fitted fit_smooth(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows) {
  Parameters parameters = setup.parameters;
  VoteTable vote = make_vote_table(corpus, rows, parameters.features, parameters.seed);
  Examples examples = weighted_examples(vote.table, setup, rows);
  discount_repeats(corpus, examples);
  vote.add_copies(examples);
  parameters.fixed_rules = [&](const Model& model) { return vote.bare_note_rules(model); };
  Model model = setup.algorithm.learn(vote.table.data, examples, parameters);
  return {std::move(vote.table), std::move(examples), std::move(model)};
}

Fitted fit_coarse(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows) {
  FeatureTable table = make_feature_table(corpus, rows, setup.parameters.features);
  Examples examples = weighted_examples(table, setup, rows);
  Model model = setup.algorithm.learn(table.data, examples, setup.parameters);
  return {std::move(table), std::move(examples), std::move(model)};
}

}  // namespace

Fitted fit_model(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows) {
  Fitted fitted =
      (setup.algorithm.has_smooth_scores ? fit_smooth : fit_coarse)(corpus, setup, rows);
  std::erase_if(fitted.model.rules,
                [&](const LearnedRule& rule) { return fitted.table.schema.is_vetoed(rule); });
  return fitted;
}

RuleSet rule_set_of(const Schema& schema, const Model& model) {
  RuleSet set = schema.to_rule_set(model);
  std::map<std::string, std::size_t> uses;
  for (std::size_t i = 0; i < set.rules.size(); ++i) {
    Rule& rule = set.rules[i];
    if (model.weighting == Weighting::accuracy) rule.accuracy = four_digits(model.rules[i].weight);
    if (const std::size_t use = ++uses[rule.id]; use > 1) rule.id += fmt::format("-{}", use);
  }
  return set;
}

}  // namespace riddle
