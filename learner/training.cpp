#include "learner/training.h"

#include <algorithm>
#include <memory>

#include "base/strings.h"
#include "rules/file/rule_loader.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

std::vector<std::size_t> label_sizes(const Corpus& corpus) {
  std::vector<std::size_t> sizes(corpus.labels.size());
  for (const Sample& sample : corpus.samples) ++sizes[sample.label];
  return sizes;
}

}  // namespace

void require_most_of(std::string_view label, Share still_there) {
  if (2 * still_there.count >= still_there.of) return;
  fail<TooLittleMail>("the {} collapsed while it was being read: only {} of {} are still there",
                      label, still_there.count, count_of(still_there.of, "message"));
}

std::vector<RuleSet> as_written(const RuleSet& rules) {
  std::vector<RuleSet> sets;
  sets.push_back(
      parse_rules(to_yaml(rules), rules.path.empty() ? "the learned rules" : rules.path));
  return sets;
}

Trainer::Trainer(const LabelledMail& mail, CorpusOptions options)
    : mail_(mail), options_(std::move(options)), corpus_(read_corpus(mail, options_)) {
  const std::vector<std::size_t> sizes = label_sizes(corpus_);
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    if (sizes[label] >= kMinMessagesPerLabel) continue;
    fail<TooLittleMail>(
        "too little mail: {} has {}{}, and each label needs at least {}; hundreds are better",
        corpus_.labels[label], count_of(sizes[label], "distinct message"),
        corpus_.duplicates > 0 ? " once duplicates are left out" : "", kMinMessagesPerLabel);
  }
}

Trained Trainer::measure(const RuleSet& rules) const {
  const Matcher matcher(as_written(rules));
  Evaluator of_all(matcher, {options_.parser});
  const Bits read = evaluate(corpus_.all_rows(), of_all);
  return {std::move(of_all.measured_rules().front()), of_all.scorecard(), read};
}

Scorecard Trainer::cross_validate(const TrainingSetup& setup, std::size_t folds) const {
  const std::size_t smallest = std::ranges::min(label_sizes(corpus_));
  if (folds > smallest) {
    fail<TooLittleMail>("too little mail for {} folds: one label has only {}", folds,
                        count_of(smallest, "message"));
  }
  const std::vector<Row> rows = corpus_.all_rows();
  const auto held_out = make_folds(corpus_, rows, folds, setup.parameters.seed);
  std::vector<std::size_t> fold_of(rows.size());
  std::vector<std::unique_ptr<Matcher>> matchers(folds);
  TrainingSetup single = setup;
  single.parameters.threads = 1;
  parallel_for(folds, options_.threads, [&](std::size_t fold) {
    for (const Row row : held_out[fold]) fold_of[row] = fold;
    const Learned learned = learn_rules(corpus_, single, without(rows, held_out[fold]));
    matchers[fold] = std::make_unique<Matcher>(as_written(learned.rules));
  });
  Scorecard scorecard;
  const Reading reading{options_.parser};
  read_again(rows, [&](Row row, const StoredMessage& message) -> Delivery {
    const Scan scan = scan_message(*matchers[fold_of[row]], message.bytes, reading);
    return [&, row, verdict = scan.final_verdict()] {
      scorecard.add(message.source, corpus_.labels[corpus_.samples[row].label], verdict);
    };
  });
  return scorecard;
}

Bits Trainer::evaluate(std::span<const Row> rows, Evaluator& evaluator) const {
  return read_again(rows, [&](Row row, const StoredMessage& message) {
    return evaluator.judge(message, corpus_.labels[corpus_.samples[row].label]);
  });
}

Bits Trainer::read_again(std::span<const Row> rows,
                         const std::function<Delivery(Row, const StoredMessage&)>& handle) const {
  StringMap<Row> row_of;
  for (const Row row : rows) row_of.emplace(corpus_.samples[row].source, row);
  // A file may be in two of the mailboxes.
  Bits delivered(corpus_.samples.size());
  read_mailboxes(mail_.mailboxes, options_.threads, [&](const StoredMessage& message) -> Delivery {
    const auto found = row_of.find(message.source);
    if (found == row_of.end()) return nullptr;
    return [&, row = found->second, deliver = handle(found->second, message)] {
      if (!delivered.has(row)) deliver();
      delivered.add(row);
      options_.progress();
    };
  });
  std::vector<Share> found(corpus_.labels.size());
  for (const Row row : rows) {
    Share& of_label = found[corpus_.samples[row].label];
    of_label = {of_label.count + (delivered.has(row) ? 1 : 0), of_label.of + 1};
  }
  for (std::size_t label = 0; label < found.size(); ++label) {
    require_most_of(corpus_.labels[label], found[label]);
  }
  return delivered;
}

}  // namespace riddle
