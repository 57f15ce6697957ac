// From a corpus to rules that keep the false-positive budget, and the folds that this is judged on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "learner/algorithms.h"
#include "learner/corpus/corpus.h"
#include "learner/evaluation/budget.h"

namespace riddle {

struct TrainingSetup {
  const Algorithm& algorithm;
  Parameters parameters;
  /// `costs[truth][given]`; empty if all mistakes cost the same.
  std::vector<Counts> costs;
};

/// A message that looks misfiled, and the label that it has.
struct Suspect {
  std::string source;
  std::string label;
  bool is_left_out = false;
};

struct Learned {
  /// Without coverage and counts yet.
  RuleSet rules;
  /// If the setup has a budget.
  std::optional<Calibration> calibration;
};

/// Uses nothing but these rows, also in choosing the features.
Learned learn_rules(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows);

std::vector<Suspect> suspects_in(const Corpus& corpus, const Calibration& calibration);

/// The rows of each fold. Folds have like shares of each label, and a cluster is never split. They
/// hardly change with a message more or less, so the cut of one retraining is like the last one's.
std::vector<std::vector<Row>> make_folds(const Corpus& corpus, std::span<const Row> rows,
                                         std::size_t folds, std::uint64_t seed);

/// `rows` without those of `left_out`.
std::vector<Row> without(std::span<const Row> rows, std::vector<Row> left_out);

}  // namespace riddle
