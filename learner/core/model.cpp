#include "learner/core/model.h"

#include <algorithm>

namespace riddle {

void merge_tests(std::vector<Test>& tests) {
  std::vector<Test> one_sided;
  for (Test& test : tests) {
    if (test.relation == Test::Relation::between) {
      one_sided.push_back(
          {test.attribute, Test::Relation::above, test.threshold, 0, {}, test.if_missing});
      test = {test.attribute, Test::Relation::at_most, test.upper, 0, {}, test.if_missing};
    }
    one_sided.push_back(std::move(test));
  }
  std::vector<Test> merged;
  for (Test& test : one_sided) {
    const auto like = std::ranges::find_if(merged, [&](const Test& other) {
      return other.attribute == test.attribute && other.relation == test.relation;
    });
    if (like == merged.end()) {
      merged.push_back(std::move(test));
      continue;
    }
    like->if_missing &= test.if_missing;
    like->threshold = test.relation == Test::Relation::above
                          ? std::max(like->threshold, test.threshold)
                          : std::min(like->threshold, test.threshold);
    std::erase_if(like->categories,
                  [&](Code code) { return !std::ranges::binary_search(test.categories, code); });
  }
  tests = std::move(merged);
}

LabelId Model::predict(const Dataset& data, Row row) const {
  if (mode == Mode::vote) {
    const std::optional<Counts> votes = votes_on(data, std::span(&row, 1)).front();
    return votes ? winner_of(*votes, default_label) : default_label;
  }
  const auto first =
      std::ranges::find_if(rules, [&](const LearnedRule& rule) { return rule.covers(data, row); });
  return first == rules.end() ? default_label : first->label;
}

std::vector<std::optional<Counts>> Model::votes_on(const Dataset& data,
                                                   std::span<const Row> rows) const {
  // Nearly all rules are one flag, and a row has few of them.
  std::vector<const LearnedRule*> by_flag(data.flag_count());
  std::vector<const LearnedRule*> others;
  for (const LearnedRule& rule : rules) {
    const bool is_flag = rule.tests.size() == 1 && rule.tests[0].attribute < by_flag.size() &&
                         rule.tests[0].relation == Test::Relation::above;
    if (is_flag && by_flag[rule.tests[0].attribute] == nullptr) {
      by_flag[rule.tests[0].attribute] = &rule;
    } else {
      others.push_back(&rule);
    }
  }
  std::vector<std::optional<Counts>> all;
  std::vector<const LearnedRule*> voters;
  for (const Row row : rows) {
    voters.clear();
    for (const AttributeId flag : data.flags_of(row)) {
      if (by_flag[flag] != nullptr) voters.push_back(by_flag[flag]);
    }
    std::ranges::copy_if(others, std::back_inserter(voters),
                         [&](const LearnedRule* rule) { return rule->covers(data, row); });
    Counts votes = bias;
    votes.resize(data.label_count());
    const double scale = scale_of_votes(normalize_to, voters.size());
    for (const LearnedRule* rule : voters) votes[rule->label] += rule->weight * scale;
    all.push_back(voters.empty() ? std::nullopt : std::optional(std::move(votes)));
  }
  return all;
}

void Model::settle_bias() {
  const double least = std::ranges::min(bias);
  for (double& head_start : bias) head_start -= least;
  default_label = winner_of(bias, default_label);
}

LabelId winner_of(CountsView votes, LabelId otherwise) {
  constexpr double kVoteTie = 1e-9;
  const auto best = std::ranges::max_element(votes);
  const auto level =
      std::ranges::count_if(votes, [&](double vote) { return vote > *best - kVoteTie; });
  return level > 1 ? otherwise : static_cast<LabelId>(best - votes.begin());
}

}  // namespace riddle
