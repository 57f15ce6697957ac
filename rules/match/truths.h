// What is known of a message's conditions, and the verdict that follows from it.
#pragma once

#include <ctime>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/bits.h"
#include "rules/match/matcher.h"
#include "rules/verdict.h"

namespace riddle {

/// What a verdict rests on besides the message, and may differ from one recipient to the next.
struct Criteria {
  /// Which of the matcher's orders of files.
  std::size_t order = 0;
  Thresholds thresholds;
  Listing listing;
};

/// A condition is true once a value satisfies it, false once its field is closed and it is neither
/// awaited nor undecided, and unknown until then. The matcher must outlive the truths and their
/// verdicts.
class Truths {
 public:
  Truths(const Matcher& matcher, std::time_t now)
      : matcher_(&matcher), true_conditions_(matcher.conditions().size()), now_(now) {}

  /// In rising order, and so with the undecided ones last.
  Hits true_conditions() const;
  /// A copy with these hits as well.
  Truths with(const Hits& conditions) const;
  /// The conditions of these hits stay unknown though their fields are closed: an answer from DNS
  /// may yet satisfy them. They replace any earlier ones.
  void await(Hits hits);
  bool is_closed(FieldKind kind) const { return closed_.has(kind); }
  bool has_expired(const Rule& rule) const { return rule.has_expired(now_); }

  /// The verdict, once nothing that is still unknown can change its label or the threshold that it
  /// reaches. Its points are those so far.
  std::optional<Verdict> early_verdict(const Criteria& criteria = {}) const;
  /// The verdict if nothing more comes. A rule that is still unknown does not trigger.
  Verdict final_verdict(const Criteria& criteria = {}) const;

  using RuleTest = std::function<bool(const Rule&, const RuleSet&)>;
  /// The verdict if, of the rules that are still unknown, just those trigger that pass `triggers`.
  Verdict verdict_assuming(const RuleTest& triggers, const Criteria& criteria) const;

  /// Whether a shadow or point rule is still unknown. A verdict may be fixed without them.
  bool has_more_to_report(std::size_t order) const;
  /// Every rule that is true, whether or not it has a say.
  std::vector<RuleId> triggered() const;
  Truth truth_of(NodeId node) const;
  /// How often a counted condition has been found.
  std::size_t occurrences(ConditionId condition) const;

  /// Whether one of its regexes reached a limit, and none matched.
  bool is_undecided(ConditionId condition) const;
  /// Those of an order's files that are unknown and have such a condition.
  std::vector<const Rule*> undecided_rules(std::size_t order) const;

 protected:
  void add(ConditionId hit) {
    hit < kUndecided ? true_conditions_.add(hit) : void(undecided_.insert(hit & ~kUndecided));
  }

  const Matcher* matcher_;
  FieldKinds closed_;
  Bits true_conditions_;
  std::map<ConditionId, std::size_t> occurrences_;

 private:
  class RuleTruths;

  Truth truth_of_condition(const Matcher::Node& condition) const;
  /// All other rules are false.
  Bits candidates() const;
  std::optional<Verdict> decide_before_points(RuleTruths& rules, const Criteria& criteria,
                                              bool wait) const;
  std::optional<Verdict> decide(const Criteria& criteria, bool wait) const;

  std::time_t now_;
  Hits awaited_;
  std::set<ConditionId> undecided_;
  /// Set only within `verdict_assuming`.
  const RuleTest* assumption_ = nullptr;
};

}  // namespace riddle
