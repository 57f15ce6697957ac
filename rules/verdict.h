// The label that rules give a message, and how a list or a vote arrives at it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/rule.h"

namespace riddle {

/// Points into the rule sets that gave it, and must not outlive them.
struct Verdict {
  std::string_view label = kHam;
  /// The file that decided; null if none did.
  const RuleSet* set = nullptr;
  /// The rule that decided, or those that voted for the label, strongest first. Empty if the
  /// default rule decided.
  std::vector<const Rule*> rules;
  /// The triggered rules of a vote that are not among `rules`, strongest first.
  std::vector<const Rule*> against;
  std::vector<const Rule*> shadow;
  /// In a vote each label's total, bias included; in a list the deciding rule's accuracy.
  std::vector<std::pair<std::string_view, double>> scores;
  /// In a vote, how many rules voted with a weight above 0.
  std::size_t voters = 0;

  /// What the deciding file's weights were multiplied by.
  double scale() const { return set == nullptr ? 1 : scale_of_votes(set->normalize_to, voters); }
  /// What a rule of the deciding file added to its label's score.
  double vote_of(const Rule& rule) const;
  double score_of(std::string_view some_label) const;
  /// How far the label's score is ahead of every other's; never below 0.
  double lead() const;
};

/// The verdict of a list in which `rule` is the first to trigger.
Verdict decide_by_rule(const RuleSet& set, const Rule& rule);

/// The verdict of the default rule, if the file has one.
std::optional<Verdict> decide_by_default(const RuleSet& set);

/// Nothing if the vote is empty or tied and the file has no default rule.
std::optional<Verdict> decide_by_vote(const RuleSet& set, std::vector<const Rule*> triggered);

std::vector<std::string_view> ids_of(std::span<const Rule* const> rules);

}  // namespace riddle
