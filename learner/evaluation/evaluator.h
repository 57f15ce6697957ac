// One rule set on labelled mail: its figures, and the reasons for its mistakes.
#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "learner/evaluation/evaluation.h"
#include "mail/mailbox/mailbox_reader.h"
#include "rules/explain/explain.h"
#include "rules/explain/reasons.h"
#include "rules/match/classify.h"

namespace riddle {

/// It outlives the rules. Its text comes from mail, and is not printable yet.
struct Mistake {
  struct Reason {
    std::string rule;
    /// Unset in a list.
    std::optional<double> vote;
    Expression when;
    std::vector<Excerpt> evidence;
  };

  /// As Side has them.
  struct Reasons {
    std::string label;
    std::vector<Reason> strongest;
    std::size_t weaker_rules = 0;
    double weaker_votes = 0;
    std::optional<double> bias;
    std::optional<double> total;
  };

  std::string source;
  std::string truth;
  std::string label;
  /// As the scorecard gives it.
  double score = 0;
  /// Set if that goes by points.
  std::optional<double> points;
  std::vector<PointSource> sources_of_points;
  std::string from;
  std::string subject;
  std::vector<Reasons> sides;
  std::string why_no_rule_decides;
  std::string how_votes_are_scaled;
};

/// More would swell a report, and nobody would read them.
constexpr std::size_t kMistakesToShow = 100;

class Evaluator {
 public:
  /// Explains the first `explained` mistakes in ham, and as many in other mail. The matcher must
  /// outlive the evaluator.
  Evaluator(const Matcher& matcher, Reading reading, std::size_t explained = 0)
      : matcher_(matcher),
        reading_(std::move(reading)),
        scorecard_(reading_.thresholds, matcher.has_point_rules()),
        tally_(matcher),
        room_{explained, explained} {}

  /// Works as a MessageHandler does. `truth` must outlive the delivery.
  Delivery judge(const StoredMessage& message, const std::string& truth);

  const Scorecard& scorecard() const { return scorecard_; }
  const RuleTally& tally() const { return tally_; }
  const std::vector<Mistake>& mistakes() const { return mistakes_; }
  /// The matcher's rules, with their coverage and accuracy on this mail. Votes stay as they were.
  std::vector<RuleSet> measured_rules() const;

 private:
  Mistake explain(const StoredMessage& message, const Judged& judged) const;

  const Matcher& matcher_;
  Reading reading_;
  Scorecard scorecard_;
  RuleTally tally_;
  std::vector<Mistake> mistakes_;
  std::array<std::atomic<std::size_t>, 2> room_;
};

}  // namespace riddle
