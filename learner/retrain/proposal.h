// Learning a candidate, and trying it against the running rules. Nothing is written here.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/settings.h"
#include "learner/evaluation/budget.h"
#include "learner/evaluation/evaluator.h"
#include "learner/retrain/binding.h"
#include "learner/retrain/refusal.h"
#include "learner/retrain/selection.h"
#include "learner/training_setup.h"

namespace riddle {

/// Called as a run goes on, on one thread at a time.
struct RetrainProgress {
  std::function<void(const std::string& task)> begin;
  std::function<void()> step;
  std::function<void(const Selection&)> selected;
  std::function<void(const Corpus&)> read;
};

struct Proposal {
  /// Empty if there are none that load.
  std::vector<RuleSet> running;
  /// Empty if there is too little mail, which no force can mend.
  std::vector<RuleSet> candidate;
  std::string yaml;
  /// Of the candidate, if it has a budget.
  std::optional<Calibration> calibration;
  std::vector<Suspect> suspects;
  Generation generation;

  /// Rules learned as the candidate was, but without the newest mail, on that mail.
  Scorecard trial;
  std::vector<Mistake> mistakes;
  /// On as much of that mail as the running rules have not seen either.
  Comparison comparison;
  RefusalReasons refusal_reasons;

  /// By the candidate.
  MarksKept marks;
};

/// `marks` are those that stand. Throws Error for faulty settings.
Proposal propose(const Settings& settings, const History& history, std::span<const Mark> marks,
                 unsigned threads, const RetrainProgress& progress);

}  // namespace riddle
