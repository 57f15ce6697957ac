#include "learner/training.h"

#include <algorithm>
#include <map>
#include <memory>

#include "base/strings.h"
#include "learner/feature_table.h"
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

double four_digits(double share) {
  return parse_number(fmt::format("{:.4g}", share)).value_or(share);
}

// Drops vetoed rules, and tells apart the rare rules whose ids collide.
void settle_ids(RuleSet& set, const Exclusions& exclusions) {
  std::erase_if(set.rules, [&](const Rule& rule) {
    return std::ranges::count(exclusions.vetoed_rules, rule.id) != 0;
  });
  std::map<std::string, std::size_t> uses;
  for (Rule& rule : set.rules) {
    if (const std::size_t use = ++uses[rule.id]; use > 1) rule.id += fmt::format("-{}", use);
  }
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

RuleSet Trainer::learn(const Recipe& recipe, std::span<const Row> rows) const {
  FeatureTable table(corpus_, rows, recipe.parameters.features);
  Dataset& data = table.data();
  if (!recipe.costs.empty()) data.set_costs(recipe.costs);
  const Model model = recipe.algorithm.learn(data, data.examples(rows), recipe.parameters);
  RuleSet set = table.to_rule_set(model);
  if (model.weighting == Weighting::accuracy) {
    for (std::size_t i = 0; i < set.rules.size(); ++i)
      set.rules[i].accuracy = four_digits(model.rules[i].weight);
  }
  settle_ids(set, corpus_.exclusions);
  return set;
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
  const std::vector<std::size_t> fold_of =
      assign_folds(corpus_, rows, folds, recipe.parameters.seed);
  std::vector<std::unique_ptr<Matcher>> matchers(folds);
  Recipe single = recipe;
  single.parameters.threads = 1;
  parallel_for(folds, options_.threads, [&](std::size_t fold) {
    std::vector<Row> training = rows;
    std::erase_if(training, [&](Row row) { return fold_of[row] == fold; });
    if (training.empty())
      fail("too little mail for {} folds: all messages are nearly the same", folds);
    matchers[fold] = std::make_unique<Matcher>(as_written(learn(single, training)));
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

std::vector<std::size_t> assign_folds(const Corpus& corpus, std::span<const Row> rows,
                                      std::size_t folds, std::uint64_t seed) {
  std::map<Row, std::vector<Row>> by_family;
  for (const Row row : rows) by_family[corpus.samples[row].family].push_back(row);
  std::vector<std::vector<Row>> families;
  for (auto& [first, members] : by_family) families.push_back(std::move(members));
  Random(seed).shuffle(families);

  std::vector<std::size_t> fold_of(corpus.samples.size());
  std::vector<std::vector<std::size_t>> filled(corpus.labels.size(),
                                               std::vector<std::size_t>(folds));
  for (const std::vector<Row>& members : families) {
    const std::vector<std::size_t>& sizes = filled[corpus.samples[members.front()].label];
    const std::size_t fold = std::ranges::min_element(sizes) - sizes.begin();
    for (const Row row : members) {
      fold_of[row] = fold;
      ++filled[corpus.samples[row].label][fold];
    }
  }
  return fold_of;
}

}  // namespace riddle
