// One HTML page that needs no other file and no network.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "learner/evaluation/evaluator.h"
#include "rules/explain/rule_diff.h"

namespace riddle {

/// All text is plain; it is escaped here.
struct Report {
  std::string title;
  std::vector<std::string> notes;
  std::vector<std::string> refusal_reasons;
  const Scorecard& scorecard;
  std::span<const Mistake> mistakes;
  /// With their counts.
  std::span<const RuleSet> rules;
  /// What the rules were compared with; empty if with nothing.
  std::string earlier;
  RuleDiff changes;
};

std::string to_html(const Report& report);

/// The page's content security policy.
std::string report_policy();

/// Where retraining leaves its report.
inline std::string report_path(const std::string& state_folder) {
  return state_folder + "/report.html";
}

}  // namespace riddle
