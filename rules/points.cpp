#include "rules/points.h"

#include <fmt/core.h>

namespace riddle {

std::string to_string(const Thresholds& thresholds) {
  std::string text = fmt::format("spam {}", thresholds.spam);
  if (thresholds.hold) text += fmt::format(", hold {}", *thresholds.hold);
  if (thresholds.quarantine) text += fmt::format(", quarantine {}", *thresholds.quarantine);
  if (thresholds.reject) text += fmt::format(", reject {}", *thresholds.reject);
  return text;
}

double Points::total() const {
  return from_millionths(to_millionths(of_rules) + to_millionths(of_vote.value_or(0)));
}

// A tie or a default rule may give a label that the total does not bear out. So a label changes
// only if the point rules, or a threshold other than the usual one, push that way.
bool Points::make_spam(double threshold) const {
  if (are_overruled) return start_as_spam;
  const bool holds = total() >= threshold;
  if (start_as_spam) return holds || !(of_rules < 0 || (of_vote && threshold > kSpamPoints));
  return holds && (of_rules > 0 || threshold < kSpamPoints);
}

Reached Points::reached(const Thresholds& thresholds) const {
  if (are_overruled || !make_spam(thresholds.spam)) return Reached::none;
  if (thresholds.reject && total() >= *thresholds.reject) return Reached::reject;
  if (thresholds.quarantine && total() >= *thresholds.quarantine) return Reached::quarantine;
  if (thresholds.hold && total() >= *thresholds.hold) return Reached::hold;
  return Reached::spam;
}

}  // namespace riddle
