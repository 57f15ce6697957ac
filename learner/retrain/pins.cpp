#include "learner/retrain/pins.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "rules/file/rule_loader.h"

namespace riddle {

namespace {

// The running rules, and then the kept generations from the newest, while `visit` returns true.
template <class Visit>
void look_back(std::span<const RuleSet> running, const History& history, const Visit& visit) {
  if (!std::ranges::all_of(running, visit)) return;
  const std::vector<Generation>& generations = history.generations();
  for (std::size_t i = generations.size(); i-- > 0;) {
    try {
      if (!visit(parse_rules(history.text_of(generations[i]), history.output()))) return;
    } catch (const Error&) {
      // A damaged one has nothing to give.
      continue;
    }
  }
}

}  // namespace

std::vector<std::string> unknown_ids(std::vector<std::string> ids, std::span<const RuleSet> running,
                                     const History& history) {
  for (const Generation& generation : history.generations()) {
    for (const std::string& id : generation.vetoed) std::erase(ids, id);
  }
  if (ids.empty()) return ids;
  look_back(running, history, [&](const RuleSet& set) {
    for (const Rule& rule : set.rules) std::erase(ids, rule.id);
    return !ids.empty();
  });
  return ids;
}

std::vector<Rule> find_pinned_rules(const RetrainSettings& settings,
                                    std::span<const RuleSet> running, const History& history) {
  std::vector<Rule> pinned;
  std::vector<std::string> missing = settings.pinned_rules;
  if (missing.empty()) return pinned;
  look_back(running, history, [&](const RuleSet& set) {
    for (const Rule& rule : set.rules) {
      if (std::erase(missing, rule.id) == 0) continue;
      pinned.push_back(rule);
      if (set.mode == Mode::vote && !rule.points) pinned.back().weight = set.vote_of(rule);
    }
    return !missing.empty();
  });
  if (!missing.empty()) {
    fail("retrain: the pinned rule {} is neither in {} nor in a kept generation",
         in_quotes(missing.front()), settings.output);
  }
  return pinned;
}

void warn_of_unknown_ids(const RetrainSettings& settings, const History& history,
                         Diagnostics& diagnostics) {
  std::vector<std::string> ids;
  for (const auto& [id, place] : settings.places_of_ids) ids.push_back(id);
  if (ids.empty()) return;
  LoadReport ignored;
  const std::vector running{load_rules(settings.output, ignored)};
  for (const std::string& id : unknown_ids(ids, running, history)) {
    const Fault& place = settings.places_of_ids.at(id);
    diagnostics.warning(place.path, place.where,
                        fmt::format("no learned rule has or had the id {}; copy it from {}",
                                    in_quotes(id), settings.output));
  }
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
