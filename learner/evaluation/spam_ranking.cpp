#include "learner/evaluation/spam_ranking.h"

#include <algorithm>
#include <utility>

#include "learner/core/coverage.h"

namespace riddle {

SpamRanking::SpamRanking(const Model& model, const Dataset& data, const Examples& examples,
                         LabelId ham, LabelId spam)
    : model_(model), data_(data), ham_(ham), spam_(spam) {
  if (model.mode == Mode::vote) return;
  Coverage coverage(data, examples);
  Bits reaching = coverage.all();
  for (const LearnedRule& rule : model.rules) {
    const Bits rows = reaching & coverage.rows_of(rule.tests);
    const Covered covered = coverage.count(rows, rule.label);
    accuracies_.push_back((covered.positive + 1) / (covered.total() + 2));
    if (rule.label != spam) reaching -= rows;
  }
}

double SpamRanking::lead_in(Counts votes) const {
  votes.resize(data_.label_count());
  const double for_spam = std::exchange(votes[spam_], kNever);
  return for_spam - std::ranges::max(votes);
}

double SpamRanking::score_without_evidence() const { return lead_in(model_.bias); }

std::vector<double> SpamRanking::scores(std::span<const Row> rows) const {
  std::vector<double> all;
  if (model_.mode == Mode::vote) {
    for (const std::optional<Counts>& votes : model_.votes_on(data_, rows))
      all.push_back(votes ? lead_in(*votes) : kNever);
    return all;
  }
  for (const Row row : rows) {
    double& score = all.emplace_back(kNever);
    for (std::size_t i = 0; i < model_.rules.size(); ++i) {
      if (!model_.rules[i].covers(data_, row)) continue;
      if (model_.rules[i].label != spam_) break;
      score = std::max(score, accuracies_[i]);
    }
  }
  return all;
}

Model SpamRanking::with_cut(double cut) const {
  Model model = model_;
  if (model.mode == Mode::vote) {
    model.bias.resize(data_.label_count());
    model.bias[spam_] -= cut;
    model.settle_bias();
  } else {
    model.rules.clear();
    for (std::size_t i = 0; i < model_.rules.size(); ++i) {
      if (model_.rules[i].label != spam_ || accuracies_[i] > cut)
        model.rules.push_back(model_.rules[i]);
    }
  }
  if (model.default_label == spam_) model.default_label = ham_;
  return model;
}

}  // namespace riddle
