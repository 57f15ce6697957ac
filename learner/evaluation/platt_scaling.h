// Platt scaling with label noise: from a score to the chance that a message is spam, where a share
// of each label is filed as the other.
#pragma once

#include <span>

namespace riddle {

struct PlattScaling {
  /// The log-odds of spam are `slope` times the score, plus `offset`.
  double slope = 1;
  double offset = 0;
  double spam_filed_as_ham = 0;
  double ham_filed_as_spam = 0;

  double chance_of_spam(double score) const;
  /// For a message with this score, which is filed as spam or else as ham.
  double chance_of_misfiling(double score, bool filed_as_spam) const;
};

/// By expectation maximisation, from the finite scores of what is filed as each label.
PlattScaling fit_platt_scaling(std::span<const double> ham, std::span<const double> spam);

}  // namespace riddle
