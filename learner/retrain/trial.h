// The mail on which a candidate is tried, and how it compares there with the running rules.
#pragma once

#include <ctime>
#include <span>
#include <vector>

#include "learner/retrain/refusal.h"
#include "learner/retrain/selection.h"

namespace riddle {

struct SeenByRunningRules {
  std::time_t installed = 0;
  std::time_t trained_until = 0;

  bool includes(const Pick& pick) const {
    return pick.arrived <= (pick.is_correction ? installed : trained_until);
  }
};

inline const Pick& pick_of(const Sample& sample, const Selection& selection) {
  return selection.picks.find(sample.source)->second;
}

/// The rows to hold out.
std::vector<Row> newest_rows(const Corpus& corpus, const Selection& selection,
                             const SeenByRunningRules& seen);

/// Both scorecards must be of all these rows.
Comparison compare_on(std::span<const Row> rows, const Corpus& corpus, const Scorecard& candidate,
                      const Scorecard& running);

}  // namespace riddle
