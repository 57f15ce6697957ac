// A milter gives all recipients one copy. This settles what is done when their verdicts differ, so
// that nobody loses the message through another recipient's rule.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/site/disposition.h"

namespace riddle {

/// What the rules and settings say for recipients whom no rule, policy or list tells apart.
struct Judgement {
  /// As the MTA gave them.
  std::vector<std::string> recipients;
  const Policy* policy = nullptr;
  /// Nothing if trouble came first.
  std::optional<Verdict> verdict;
  Disposition disposition;
  /// Whether a first-match rule that the admin wrote decided, or a block list. No other rejection
  /// is sure enough to be carried out with no word to the sender.
  bool by_own_rule = false;
  /// At which the verdict was fixed.
  Stage stage = Stage::connect;
};

/// Points into the judgements.
struct Settlement {
  /// The judgement whose label or reply the message gets.
  const Judgement* leading = nullptr;
  /// What is done with the message.
  Action action = Action::tag;
  /// For each judgement, what is done with its recipients. In a message that is delivered,
  /// `reject`, `discard` and `hold` take them off it.
  std::vector<Action> actions;
  /// Whether the recipients are dealt with one by one.
  bool divided = false;

  /// Whether a copy must be safe in the journal before the MTA is answered.
  bool holds() const { return std::ranges::count(actions, Action::hold) != 0; }
};

/// Whether a recipient with this action is held, if the message goes another way for the others.
bool may_end_in_hold(Action action);

/// There must be at least one judgement. `logged_in` speaks of the client.
Settlement settle(std::span<const Judgement> judgements, bool logged_in, bool has_journal);

}  // namespace riddle
