// What is known of a message's conditions, and the verdict that follows from it.
#pragma once

#include <optional>
#include <vector>

#include "base/bits.h"
#include "rules/match/matcher.h"
#include "rules/verdict.h"

namespace riddle {

/// A condition is true once a value satisfies it, false once its field is closed, and unknown
/// until then. The matcher must outlive the truths and their verdicts.
class Truths {
 public:
  explicit Truths(const Matcher& matcher)
      : matcher_(&matcher), true_conditions_(matcher.conditions().size()) {}

  /// In rising order.
  Hits true_conditions() const;
  /// A copy in which `conditions` are true as well.
  Truths with(const Hits& conditions) const;

  /// The verdict, once nothing that is still unknown can change it.
  std::optional<Verdict> early_verdict() const;
  /// The verdict if nothing more comes. A rule that is still unknown does not trigger.
  Verdict final_verdict() const;

  bool has_unknown_shadow_rules() const;
  /// Every rule that is true, whether or not it has a say.
  std::vector<RuleId> triggered() const;
  Truth truth_of(NodeId node) const;

 protected:
  const Matcher* matcher_;
  FieldKinds closed_;
  Bits true_conditions_;

 private:
  Bits candidates(std::size_t closed_stages) const;
  std::size_t closed_stages() const;
  /// The true rules of a range, or with `first_only` the first; nothing if that depends on an
  /// unknown rule and `wait` is set.
  std::optional<std::vector<const Rule*>> true_rules(const Bits& among, Matcher::RuleRange range,
                                                     bool first_only, bool wait) const;
  std::optional<Verdict> decide(bool wait) const;
};

}  // namespace riddle
