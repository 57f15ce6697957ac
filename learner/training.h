// From labelled mailboxes to a rule file. Every figure comes from writing the rules as YAML,
// loading them again, and running the mail through the matcher that the daemon uses.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "learner/evaluation/evaluator.h"
#include "learner/training_setup.h"

namespace riddle {

/// The fewest distinct messages that each label must have.
constexpr std::size_t kMinMessagesPerLabel = 5;

struct Trained {
  /// With each rule's coverage and accuracy.
  RuleSet rules;
  /// On the mail that it was learned from.
  Scorecard scorecard;
  /// The rows behind that.
  Bits rows_read;
};

/// Mail may be moved or purged during a run. Throws TooLittleMail if under half of a label is left.
void require_most_of(std::string_view label, Share still_there);

/// The rules as a file would give them back.
std::vector<RuleSet> as_written(const RuleSet& rules);

class Trainer {
 public:
  /// Reads the mail. Throws Error, also if there is too little. `mail` must outlive the trainer.
  Trainer(const LabelledMail& mail, CorpusOptions options);

  const Corpus& corpus() const { return corpus_; }

  /// Adds the figures to rules that were learned from all rows.
  Trained measure(const RuleSet& rules) const;
  /// The verdict on each message from rules that saw neither it nor its near-copies.
  Scorecard cross_validate(const TrainingSetup& setup, std::size_t folds) const;
  /// Returns the rows that could still be read.
  Bits evaluate(std::span<const Row> rows, Evaluator& evaluator) const;

 private:
  /// Reads the messages of these rows again. `handle` works as a MessageHandler does. Throws
  /// TooLittleMail if most of a label is gone.
  Bits read_again(std::span<const Row> rows,
                  const std::function<Delivery(Row, const StoredMessage&)>& handle) const;

  const LabelledMail& mail_;
  CorpusOptions options_;
  Corpus corpus_;
};

}  // namespace riddle
