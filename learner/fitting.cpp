#include "learner/fitting.h"

#include <cmath>
#include <map>

#include "learner/evaluation/evaluation.h"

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

FeatureTable table_for(const Corpus& corpus, const TrainingSetup& setup,
                       std::span<const Row> rows) {
  if (!setup.algorithm.has_smooth_scores) return {corpus, rows, setup.parameters.features};
  Random random(setup.parameters.seed);
  return {corpus, rows, setup.parameters.features, random};
}

}  // namespace

Fitted::Fitted(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows)
    : table(table_for(corpus, setup, rows)) {
  Dataset& data = table.data();
  if (!setup.costs.empty()) data.set_costs(setup.costs);
  examples = data.examples(rows);
  for (auto& [row, weight] : examples) weight *= corpus.samples[row].weight;
  if (setup.algorithm.has_smooth_scores) discount_repeats(corpus, examples);
  table.add_copies(examples);
  Parameters parameters = setup.parameters;
  parameters.further_rule = [this](const Model& vote) { return table.bare_note_rule(vote); };
  model = setup.algorithm.learn(data, examples, parameters);
  std::erase_if(model.rules, [&](const LearnedRule& rule) { return table.is_vetoed(rule); });
}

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

}  // namespace riddle
