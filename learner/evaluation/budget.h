// Keeping the ham that is called spam within a budget, judged on mail that the rules did not see.
#pragma once

#include <cstddef>
#include <vector>

#include "learner/core/model.h"
#include "learner/evaluation/evaluation.h"

namespace riddle {

/// Gives each record a score, so that raising a cut on it only ever calls fewer records spam. In a
/// vote the score is spam's lead, and the cut moves the bias. In a list it is the accuracy of the
/// best spam rule that is reached, and the cut drops the less accurate ones.
class SpamRanking {
 public:
  /// `model` was learned from `examples`. It and `data` must outlive the ranking.
  SpamRanking(const Model& model, const Dataset& data, const Examples& examples, LabelId ham,
              LabelId spam);

  /// Minus infinity for a record that no cut makes spam.
  std::vector<double> scores(std::span<const Row> rows) const;
  /// The model that calls spam only what scores above `cut`.
  Model with_cut(double cut) const;

 private:
  const Model& model_;
  const Dataset& data_;
  LabelId ham_;
  LabelId spam_;
  std::vector<double> accuracies_;
};

struct ScoredRow {
  Row row;
  double score;
};

struct Calibration {
  double budget = 0;
  double cut = 0;
  Share ham_lost;
  Share spam_caught;
  /// How much ham it takes to vouch for the budget.
  std::size_t ham_needed = 0;
  /// Messages that score like typical mail of the other label, the worst first. Only smooth scores
  /// tell.
  std::vector<Row> suspects;
  bool suspects_left_out = false;
  /// How much of the highest-scoring ham was taken for misfiled spam, and left out of `ham_lost`.
  std::size_t ham_discounted = 0;
};

/// The cut at which the expected share of new ham above it is within `budget`, from out-of-fold
/// scores. With too little ham for that, it is above all ham that was seen. Scores are
/// `smooth` if they are sums of many weights, and not a few rules' accuracies.
Calibration calibrate(std::vector<ScoredRow> ham, std::vector<ScoredRow> spam, double budget,
                      bool smooth);

}  // namespace riddle
