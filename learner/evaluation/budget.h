// Keeping the ham that is called spam within a budget, judged on mail that the rules did not see.
#pragma once

#include <cstddef>
#include <vector>

#include "learner/evaluation/evaluation.h"
#include "learner/evaluation/label_support.h"
#include "learner/evaluation/spam_ranking.h"

namespace riddle {

/// Fewer do little harm, and are as likely to be odd mail, which the rules most need to learn.
constexpr std::size_t kMinSuspects = 3;

struct ScoredRow {
  Row row;
  double score;
  LabelSupport support = LabelSupport::none;
};

struct Budget {
  /// The share of unseen ham that may be called spam.
  double share = 0;
  /// If it is only the default, it rises to what the mail can support.
  bool is_stated = true;
  /// The cut is no lower than this score, and lets at least this share of the spam through.
  double least_cut = kNever;
  double least_spam_missed = 0;
};

struct Calibration {
  /// As asked for, and as used.
  double budget = 0;
  double budget_used = 0;
  double cut = 0;
  Share ham_lost;
  Share spam_caught;
  /// How much ham it takes to vouch for the budget.
  std::size_t ham_needed = 0;
  /// Messages that may well be misfiled, the worst first. Only smooth scores tell.
  std::vector<Row> suspects;
  /// Those of them that are best not learned from.
  std::vector<Row> left_out;
  /// How much of the ham was taken for misfiled spam, and left out of `ham_lost`.
  std::size_t ham_discounted = 0;

  bool is_supported() const { return ham_lost.of >= ham_needed; }
};

/// The cut at which the expected share of new ham above it is within the budget, from out-of-fold
/// scores. Those are `smooth` if they are sums of many weights, and not a few rules' accuracies.
Calibration calibrate(std::vector<ScoredRow> ham, std::vector<ScoredRow> spam, const Budget& budget,
                      bool smooth);

}  // namespace riddle
