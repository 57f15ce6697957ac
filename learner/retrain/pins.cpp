#include "learner/retrain/pins.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "rules/file/rule_loader.h"

namespace riddle {

std::vector<Rule> find_pinned_rules(const RetrainSettings& settings,
                                    std::span<const RuleSet> running, const History& history) {
  std::vector<Rule> pinned;
  std::vector<std::string> missing = settings.pinned_rules;
  const auto take_from = [&](const RuleSet& set) {
    for (const Rule& rule : set.rules) {
      if (std::erase(missing, rule.id) == 0) continue;
      pinned.push_back(rule);
      if (set.mode == Mode::vote) pinned.back().weight = set.vote_of(rule);
    }
  };
  for (const RuleSet& set : running) take_from(set);
  const std::vector<Generation>& generations = history.generations();
  for (auto older = generations.rbegin(); older != generations.rend() && !missing.empty();
       ++older) {
    LoadReport report;
    const RuleSet set = parse_rules(history.text_of(*older), settings.output, report);
    if (report.diagnostics.errors() == 0) take_from(set);
  }
  if (!missing.empty()) {
    fail("retrain: the pinned rule {} is neither in {} nor in a kept generation",
         in_quotes(missing.front()), settings.output);
  }
  return pinned;
}

void pin(std::span<const Rule> pinned, RuleSet& set) {
  std::erase_if(set.rules, [&](const Rule& rule) {
    return std::ranges::count(pinned, rule.id, &Rule::id) != 0;
  });
  set.rules.insert(set.rules.begin(), pinned.begin(), pinned.end());
  // The learned rules then have no weights, and go on voting with their accuracy.
  if (!pinned.empty() && set.weighting == Weighting::accuracy) set.weighting = Weighting::weight;
}

}  // namespace riddle
