#include "learner/retrain/amendment.h"

#include <algorithm>

#include "rules/file/rule_loader.h"
#include "rules/file/rule_writer.h"

namespace riddle {

Amendment amend_running_rules(const Settings& settings, const History& history,
                              std::span<const Mark> marks, unsigned threads) {
  const std::string& output = settings.retrain.output;
  Amendment amendment;
  LoadReport report;
  const RuleSet running = is_missing(output) ? RuleSet{output} : load_rules(output, report);
  if (report.diagnostics.errors() > 0) {
    amendment.marks.marks = marks.size();
    if (!marks.empty())
      amendment.marks.not_honoured = {
          "no mark is honoured, since the running rules cannot be loaded"};
    return amendment;
  }
  amendment.marks = check_marks(settings, marks, running, threads);
  if (history.hold()) return amendment;

  RuleSet amended = running;
  add_narrow_rules(settings, marks, {}, threads, amended);
  // The figures of a narrow rule are no reason for a new generation.
  const auto is_alike = [](const Rule& a, const Rule& b) {
    return a.id == b.id && a.weight == b.weight;
  };
  if (std::ranges::equal(amended.rules, running.rules, is_alike)) return amendment;
  if (const Generation* current = history.current()) amendment.generation = *current;
  amendment.generation.origin = kMarkedOrigin;
  amendment.generation.rules = amended.rules.size();
  amendment.marks = check_marks(settings, marks, amended, threads);
  amendment.yaml = to_learned_yaml(
      amended, "retrain",
      "as the rules that were running, with narrow rules for marked messages.\n"
      "Retraining replaces this file, except for the rules in retrain.pinned_rules.");
  return amendment;
}

}  // namespace riddle
