// A Scorecard as the commands fill and print it.
#pragma once

#include <string>

#include "cli/output/json.h"
#include "learner/corpus/corpus.h"
#include "learner/evaluation/evaluator.h"

namespace riddle {

/// Returns the exit code that skipped files call for.
int evaluate_with_progress(const LabelledMail& mail, unsigned threads, Evaluator& evaluator);

/// The confusion matrix, and the rates with their intervals.
std::string scorecard_text(const Scorecard& scorecard);
std::string misfiled_text(std::span<const Misfiled> misfiled);
Json scorecard_json(const Scorecard& scorecard);

/// The ham lost and the spam caught from each of a range of points up.
std::string thresholds_text(const Scorecard& scorecard);
Json thresholds_json(const Scorecard& scorecard);

}  // namespace riddle
