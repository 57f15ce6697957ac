#include "learner/training.h"

#include <algorithm>

#include <memory>

#include "base/strings.h"

#include "rules/classify.h"
#include "rules/rule_loader.h"
#include "rules/rule_writer.h"

namespace riddle {
namespace {

std::vector<RuleSet> as_written(const RuleSet& rules) {
  std::vector<RuleSet> sets;
  sets.push_back(parse_rules(to_yaml(rules), "the learned rules"));
  return sets;
}

std::vector<std::size_t> label_sizes(const Corpus& corpus) {
  std::vector<std::size_t> sizes(corpus.labels.size());
  for (const Sample& sample : corpus.samples) ++sizes[sample.label];
  return sizes;
}

}  // namespace

Trainer::Trainer(const LabelledMail& mail, CorpusOptions options)
    : mail_(mail), options_(std::move(options)), corpus_(read_corpus(mail, options_)) {
  const std::vector<std::size_t> sizes = label_sizes(corpus_);
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    if (sizes[label] >= kMinMessagesPerLabel) continue;
    fail("too little mail: {} has {}{}, and each label needs at least {}; hundreds are better",
         corpus_.labels[label], count_of(sizes[label], "distinct message"),
         corpus_.duplicates > 0 ? " once duplicates are left out" : "", kMinMessagesPerLabel);
  }
}

Trained Trainer::measure(const RuleSet& rules) const {
  const Matcher matcher(as_written(rules));
  RuleTally tally(matcher);
  Trained trained{rules};
  judge([&](Row /*row*/) -> const Matcher& { return matcher; },
        [&](const Sample& sample, const Judgement& judgement) {
          tally.add(corpus_.labels[sample.label], judgement);
          trained.scorecard.add(sample.source, corpus_.labels[sample.label], judgement.verdict);
        });
  for (RuleId id = 0; id < rules.rules.size(); ++id) {
    Rule& rule = trained.rules.rules[id];
    const Share accuracy = tally.accuracy(id);
    const std::optional<double> vote = rule.accuracy;
    rule.covered = accuracy.of;
    rule.correct = accuracy.count;
    rule.coverage = four_digits(tally.coverage(id).value());
    rule.accuracy = four_digits(accuracy.value());
    // With costs, a rule votes with its accuracy on the weighted mail; the vote must not change.
    if (vote && vote != rule.accuracy) {
      rule.weight = vote;
      trained.rules.weighting = Weighting::weight;
    }
  }
  return trained;
}

Scorecard Trainer::cross_validate(const Recipe& recipe, std::size_t folds) const {
  const std::size_t smallest = std::ranges::min(label_sizes(corpus_));
  if (folds > smallest) {
    fail("too little mail for {} folds: one label has only {}", folds,
         count_of(smallest, "message"));
  }
  const std::vector<Row> rows = corpus_.all_rows();
  const auto held_out = make_folds(corpus_, rows, folds, recipe.parameters.seed);
  std::vector<std::size_t> fold_of(rows.size());
  std::vector<std::unique_ptr<Matcher>> matchers(folds);
  Recipe single = recipe;
  single.parameters.threads = 1;
  parallel_for(folds, options_.threads, [&](std::size_t fold) {
    for (const Row row : held_out[fold]) fold_of[row] = fold;
    const Learned learned = learn_rules(corpus_, single, without(rows, held_out[fold]));
    matchers[fold] = std::make_unique<Matcher>(as_written(learned.rules));
  });
  Scorecard scorecard;
  judge([&](Row row) -> const Matcher& { return *matchers[fold_of[row]]; },
        [&](const Sample& sample, const Judgement& judgement) {
          scorecard.add(sample.source, corpus_.labels[sample.label], judgement.verdict);
        });
  return scorecard;
}

void Trainer::judge(const std::function<const Matcher&(Row)>& matcher_of,
                    const std::function<void(const Sample&, const Judgement&)>& report) const {
  StringMap<Row> row_of;
  for (Row row = 0; row < corpus_.samples.size(); ++row)
    row_of.emplace(corpus_.samples[row].source, row);
  const Reading reading{options_.parser};
  Bits reported(corpus_.samples.size());
  read_mailboxes(mail_.mailboxes, options_.threads, [&](const StoredMessage& message) -> Delivery {
    const auto found = row_of.find(message.source);
    if (found == row_of.end()) return nullptr;
    const Row row = found->second;
    return [&, row, judgement = Judgement(scan_message(matcher_of(row), message.bytes, reading))] {
      if (!reported.has(row)) report(corpus_.samples[row], judgement);
      reported.add(row);
      options_.progress();
    };
  });
}

}  // namespace riddle
