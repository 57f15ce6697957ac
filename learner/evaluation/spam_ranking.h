// Any model as a score for spam, and the model that a cut on that score makes.
#pragma once

#include <limits>
#include <vector>

#include "learner/core/model.h"

namespace riddle {

/// The score of a record that no cut makes spam.
constexpr double kNever = -std::numeric_limits<double>::infinity();

/// Gives each record a score, so that raising a cut on it only ever calls fewer records spam. In a
/// vote the score is spam's lead, and the cut moves the bias. In a list it is the accuracy of the
/// best spam rule that is reached, and the cut drops the less accurate ones.
class SpamRanking {
 public:
  /// `model` was learned from `examples`. It and `data` must outlive the ranking.
  SpamRanking(const Model& model, const Dataset& data, const Examples& examples, LabelId ham,
              LabelId spam);

  std::vector<double> scores(std::span<const Row> rows) const;
  /// In a vote, the score of the bias alone.
  double score_without_evidence() const;
  /// The model that calls spam only what scores above `cut`.
  Model with_cut(double cut) const;

 private:
  double lead_in(Counts votes) const;

  const Model& model_;
  const Dataset& data_;
  LabelId ham_;
  LabelId spam_;
  std::vector<double> accuracies_;
};

}  // namespace riddle
