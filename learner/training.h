// From labelled mailboxes to a rule file. Every figure comes from writing the rules as YAML,
// loading them again, and running the mail through the matcher that the daemon uses.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "learner/evaluation.h"
#include "learner/recipe.h"

namespace riddle {

/// The fewest distinct messages that each label must have.
constexpr std::size_t kMinMessagesPerLabel = 5;

struct Trained {
  /// With each rule's coverage and accuracy.
  RuleSet rules;
  /// On the mail that it was learned from.
  Scorecard scorecard;
};

class Trainer {
 public:
  /// Reads the mail. Throws Error, also if there is too little. `mail` must outlive the trainer.
  Trainer(const LabelledMail& mail, CorpusOptions options);

  const Corpus& corpus() const { return corpus_; }

  /// Adds the figures to rules that were learned from all rows.
  Trained measure(const RuleSet& rules) const;
  /// The verdict on each message from rules that saw neither it nor its near-copies.
  Scorecard cross_validate(const Recipe& recipe, std::size_t folds) const;

 private:
  /// Runs each sample through the matcher that `matcher_of` names, and reports them in order.
  void judge(const std::function<const Matcher&(Row)>& matcher_of,
             const std::function<void(const Sample&, const Judgement&)>& report) const;

  const LabelledMail& mail_;
  CorpusOptions options_;
  Corpus corpus_;
};

}  // namespace riddle
