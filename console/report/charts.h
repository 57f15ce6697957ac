// Figures in inline SVG. Both need spam and other mail in the scorecard.
#pragma once

#include <string>

#include "learner/evaluation/evaluation.h"

namespace riddle {

std::string roc_chart(const Scorecard& scorecard);
std::string score_histogram(const Scorecard& scorecard);

}  // namespace riddle
