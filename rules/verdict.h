// The label that rules give a message, and how a list, a vote or its points arrive at it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/points.h"
#include "rules/rule.h"
#include "rules/sender_lists.h"

namespace riddle {

/// Points into the rule sets and sender lists that gave it, and must not outlive them.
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
  /// Those that did not trigger, but might have if a regex had not reached a limit.
  std::vector<const Rule*> undecided;
  /// In a vote each label's total, bias included; in a list the deciding rule's accuracy.
  std::vector<std::pair<std::string_view, double>> scores;
  /// In a vote, how many rules voted with a weight above 0.
  std::size_t voters = 0;
  /// Set if an allow or block list decided.
  std::optional<ListedSender> listed;
  /// Whether the message is a copy that was released, which no rule judges again.
  bool is_released = false;

  /// Those that triggered, the largest first.
  std::vector<const Rule*> point_rules;
  Points points;
  Reached reached = Reached::none;

  /// Whether the points gave another label than the vote or the default rule.
  bool is_tipped() const { return points.start_as_spam != (label == kSpam); }
  /// Whether a first-match rule that the admin wrote decided.
  bool is_by_own_rule() const { return !rules.empty() && set->is_own_list(); }
  /// What headers and logs name as the rules: the point rules that speak for the label, then
  /// `rules`; or the kind of sender list, or the release.
  std::vector<std::string_view> reasons() const;
  /// What the deciding file's weights were multiplied by.
  double scale() const { return set == nullptr ? 1 : scale_of_votes(set->normalize_to, voters); }
  /// What a rule of the deciding file added to its label's score.
  double vote_of(const Rule& rule) const;
  double score_of(std::string_view some_label) const;
  /// How far a label's score is ahead of every other's.
  double lead_of(std::string_view some_label) const;
  /// That of the verdict's label, but never below 0.
  double lead() const { return std::max(0.0, lead_of(label)); }
};

/// The verdict of a list in which `rule` is the first to trigger.
Verdict decide_by_rule(const RuleSet& set, const Rule& rule);

/// The verdict of the default rule, if the file has one.
std::optional<Verdict> decide_by_default(const RuleSet& set);

/// Nothing if the vote is empty or tied and the file has no default rule.
std::optional<Verdict> decide_by_vote(const RuleSet& set, std::vector<const Rule*> triggered);

Verdict decide_by_sender(const ListedSender& listed);

Verdict decide_by_release();

/// Adds up the points of a verdict and of the point rules that `triggered`, and lets them change
/// its label unless that is final.
void apply_points(Verdict& verdict, std::vector<const Rule*> triggered,
                  const Thresholds& thresholds);

std::vector<std::string_view> ids_of(std::span<const Rule* const> rules);

}  // namespace riddle
