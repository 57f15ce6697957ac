// Learned rules that the settings name by id: pinned ones stay as they are, whatever is learned.
#pragma once

#include <span>
#include <vector>

#include "config/retrain_settings.h"
#include "rules/rule.h"
#include "store/generations/history.h"

namespace riddle {

/// Each pinned rule as the running rules have it, or else as the newest generation that has it.
/// Throws Error for one that is nowhere.
std::vector<Rule> find_pinned_rules(const RetrainSettings& settings,
                                    std::span<const RuleSet> running, const History& history);

/// Puts them first, in place of any learned rules with their ids.
void pin(std::span<const Rule> pinned, RuleSet& set);

/// Those of `ids` that neither the running rules nor any generation knows.
std::vector<std::string> unknown_ids(std::vector<std::string> ids, std::span<const RuleSet> running,
                                     const History& history);

/// For such ids under `pinned_rules` and `veto_rules`.
void warn_of_unknown_ids(const RetrainSettings& settings, const History& history,
                         Diagnostics& diagnostics);

}  // namespace riddle
