// The reasons for which a candidate is not installed. Each function adds those that it finds.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "learner/evaluation/evaluation.h"
#include "learner/retrain/selection.h"
#include "store/generations/history.h"

namespace riddle {

using RefusalReasons = std::vector<std::string>;

/// What speaks against this mail before anything is learned from it.
RefusalReasons refusal_reasons_for(const Selection& selection, const History& history);

/// What has less than half the size that it had.
void refuse_if_collapsed(const Sizes& before, const Sizes& now, RefusalReasons& refusal_reasons);

/// `judge` calls these shares of the ham and of the spam spam.
void refuse_if_swapped(std::string_view judge, Share of_ham, Share of_spam,
                       RefusalReasons& refusal_reasons);

/// Rules learned from so much ham cannot promise less than one loss in that many, whatever the
/// budget. Where some of that ham is `misfiled` spam, up to twice that share of the newest may be.
void refuse_if_over_budget(Share lost, double budget, Share misfiled,
                           RefusalReasons& refusal_reasons);

/// On mail that the rules did not see, they must call a fair share more of the spam spam than of
/// the ham.
void refuse_if_useless(Share spam_caught, Share ham_lost, RefusalReasons& refusal_reasons);

/// Two rule sets on the same mail. Only the messages on which they differ tell them apart.
struct Comparison {
  struct Disagreements {
    std::size_t only_candidate = 0;
    std::size_t only_running = 0;
  };

  void add(std::string_view truth, std::string_view by_candidate, std::string_view by_running);

  ErrorCounts candidate;
  ErrorCounts running;
  Disagreements errors;
  Disagreements lost_ham;
};

/// `mail` names the mail. A share of it up to `slack` may be lost on top of chance.
void refuse_if_worse(const Comparison& comparison, std::string_view mail, double slack,
                     RefusalReasons& refusal_reasons);

void count_verdict(std::string_view truth, std::string_view label, ErrorCounts& figures);

}  // namespace riddle
