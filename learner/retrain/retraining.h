// One run of retraining: takes in the marks, proposes a candidate, and installs what may be.
#pragma once

#include <functional>
#include <string>

#include "learner/retrain/amendment.h"
#include "learner/retrain/proposal.h"
#include "rules/explain/rule_diff.h"
#include "store/generations/last_run.h"

namespace riddle {

struct RetrainOptions {
  /// Whether to install the candidate whatever speaks against it.
  bool force = false;
  unsigned threads = 1;
  RetrainProgress progress;
  /// Takes a whole line.
  std::function<void(std::string_view)> warn;
};

/// It can be moved, but not copied: `changes` points into `proposal`.
struct Retraining {
  LastRun outcome;
  Proposal proposal;
  /// From the running rules to the candidate.
  RuleDiff changes;
  /// Of the running rules, if they stay.
  Amendment amendment;

  const MarksKept& marks_kept() const {
    return outcome.succeeded() ? proposal.marks : amendment.marks;
  }
};

/// Throws Error for settings with which no run could do anything.
void require_work(const Settings& settings);

/// What a run would do. Nothing is written.
Retraining try_retraining(const Settings& settings, const RetrainOptions& options);
/// The caller records the outcome. Throws Error.
Retraining retrain(const StateLock& lock, const Settings& settings, const RetrainOptions& options);

}  // namespace riddle
