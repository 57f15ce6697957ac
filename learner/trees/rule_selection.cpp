#include "learner/trees/rule_selection.h"

#include <algorithm>

#include "learner/core/statistics.h"

namespace riddle {
namespace {

constexpr double kRounding = 1e-9;

// What a condition must save to be worth reading.
constexpr double kErrorsPerCondition = 0.25;

// The default is the label of what no rule covers, as in C4.5; of all examples if that is nothing.
LabelId label_of_rest(Coverage& coverage, const Bits& uncovered) {
  const Counts rest = coverage.count(uncovered);
  return coverage.data().best_label(sum(rest) > 0 ? rest : coverage.count(coverage.all()));
}

LabelId unless_target(LabelId label, const Parameters& parameters) {
  if (label != parameters.target) return label;
  return label == 0 ? 1 : 0;
}

Model order_surest_first(std::vector<LearnedRule> rules, Coverage& coverage, double confidence) {
  struct Waiting {
    LearnedRule rule;
    Bits rows;
    Covered unseen;
  };
  std::vector<Waiting> waiting;
  for (LearnedRule& rule : rules) {
    Bits rows = coverage.rows_of(rule.tests);
    const Covered covered = coverage.count(rows, rule.label);
    waiting.push_back({std::move(rule), std::move(rows), covered});
  }
  const PessimisticErrors estimate(confidence);
  const auto error_rate = [&](const Waiting& one) {
    return estimate(one.unseen.total(), one.unseen.negative) / one.unseen.total();
  };
  Model list;
  Bits remaining = coverage.all();
  while (true) {
    std::erase_if(waiting, [](const Waiting& one) { return one.unseen.positive < kRounding; });
    if (waiting.empty()) break;
    Waiting& next = *std::ranges::min_element(waiting, {}, error_rate);
    list.rules.push_back(next.rule);
    const Bits taken = remaining & next.rows;
    remaining -= taken;
    for (Waiting& one : waiting)
      one.unseen = one.unseen - coverage.count(one.rows & taken, one.rule.label);
    next.unseen = {};
  }
  list.default_label = label_of_rest(coverage, remaining);
  return list;
}

// Goes up the list from its end, knowing for each example whether the rules below get it right.
class ListTrimmer {
 public:
  ListTrimmer(Model& list, Coverage& coverage) : list_(list), coverage_(coverage) {}

  /// False if nothing was dropped.
  bool trim() {
    std::vector<Bits> reaching{coverage_.all()};
    for (const LearnedRule& rule : list_.rules) {
      reaching.push_back(reaching.back() - coverage_.rows_of(rule.tests));
    }
    given_below_.assign(coverage_.data().rows(), list_.default_label);
    bool dropped = false;
    for (std::size_t i = list_.rules.size(); i-- > 0;) {
      LearnedRule& rule = list_.rules[i];
      if (errors_saved(reaching[i] & coverage_.rows_of(rule.tests), rule.label) < kRounding) {
        list_.rules.erase(list_.rules.begin() + static_cast<std::ptrdiff_t>(i));
        dropped = true;
        continue;
      }
      while (drop_condition(rule, reaching[i])) dropped = true;
      coverage_.rows_of(rule.tests).for_each([&](std::size_t row) {
        given_below_[row] = rule.label;
      });
    }
    return dropped;
  }

 private:
  double errors_saved(const Bits& rows, LabelId label) const {
    double saved = 0;
    rows.for_each([&](std::size_t row) {
      const LabelId truth = coverage_.data().label_of(static_cast<Row>(row));
      saved += coverage_.weight_of(row) *
               ((truth == label ? 1 : 0) - (truth == given_below_[row] ? 1 : 0));
    });
    return saved;
  }

  // A condition goes if the rules above have already taken all that it would wrongly let in.
  bool drop_condition(LearnedRule& rule, const Bits& reaching) {
    if (rule.tests.size() < 2) return false;
    const Bits now = coverage_.rows_of(rule.tests);
    const std::vector<Bits> without = coverage_.rows_without_each(rule.tests, reaching);
    for (std::size_t i = 0; i < without.size(); ++i) {
      if (coverage_.count(without[i] - now, rule.label).negative > 0) continue;
      rule.tests.erase(rule.tests.begin() + static_cast<std::ptrdiff_t>(i));
      return true;
    }
    return false;
  }

  Model& list_;
  Coverage& coverage_;
  std::vector<LabelId> given_below_;
};

// The errors with a price on each condition; and, to settle ties, the length of the longest rule.
std::pair<double, std::size_t> cost_of(const Model& list, Coverage& coverage) {
  double cost = 0;
  std::size_t longest = 0;
  Bits remaining = coverage.all();
  for (const LearnedRule& rule : list.rules) {
    const Bits taken = remaining & coverage.rows_of(rule.tests);
    cost += coverage.count(taken, rule.label).negative +
            kErrorsPerCondition * static_cast<double>(rule.tests.size());
    longest = std::max(longest, rule.tests.size());
    remaining -= taken;
  }
  return {cost + coverage.count(remaining, list.default_label).negative, longest};
}

// The votes on each example, as rules come and go.
class VoteTally {
 public:
  explicit VoteTally(Coverage& coverage)
      : coverage_(coverage),
        votes_(coverage.data().rows(), Counts(coverage.data().label_count())) {}

  /// Casts the rule's votes, or with `sign` -1 takes them back. Returns the rise in errors.
  double cast(const LearnedRule& rule, double sign, LabelId otherwise) {
    double rise = 0;
    coverage_.rows_of(rule.tests).for_each([&](std::size_t row) {
      const LabelId truth = coverage_.data().label_of(static_cast<Row>(row));
      const auto wrong = [&] { return winner_of(votes_[row], otherwise) != truth ? 1 : 0; };
      const int before = wrong();
      votes_[row][rule.label] += sign * rule.weight;
      rise += coverage_.weight_of(row) * (wrong() - before);
    });
    return rise;
  }

 private:
  Coverage& coverage_;
  std::vector<Counts> votes_;
};

}  // namespace

Model select_list(const std::vector<LearnedRule>& rules, Coverage& coverage,
                  const Parameters& parameters) {
  const double confidence = parameters.confidence;
  std::optional<Model> best;
  std::pair<double, std::size_t> best_cost;
  const auto consider = [&](Model list) {
    list.default_label = unless_target(list.default_label, parameters);
    for (ListTrimmer trimmer(list, coverage); trimmer.trim();) {
    }
    const auto cost = cost_of(list, coverage);
    if (best && cost >= best_cost) return;
    best = std::move(list);
    best_cost = cost;
  };
  // A label that is left to the default needs no rules of its own.
  for (LabelId label = 0; label < coverage.data().label_count(); ++label) {
    std::vector<LearnedRule> others = rules;
    std::erase_if(others, [&](const LearnedRule& rule) { return rule.label == label; });
    consider(order_surest_first(std::move(others), coverage, confidence));
  }
  consider(order_surest_first(rules, coverage, confidence));
  return std::move(*best);
}

Model select_voters(std::vector<LearnedRule> rules, Coverage& coverage,
                    const Parameters& parameters) {
  Bits uncovered = coverage.all();
  for (const LearnedRule& rule : rules) uncovered -= coverage.rows_of(rule.tests);
  Model vote{.mode = Mode::vote,
             .default_label = unless_target(label_of_rest(coverage, uncovered), parameters)};

  VoteTally tally(coverage);
  for (const LearnedRule& rule : rules) tally.cast(rule, 1, vote.default_label);
  std::ranges::stable_sort(rules, {}, &LearnedRule::weight);
  for (LearnedRule& rule : rules) {
    const double price = kErrorsPerCondition * static_cast<double>(rule.tests.size());
    if (tally.cast(rule, -1, vote.default_label) < price) continue;
    tally.cast(rule, 1, vote.default_label);
    vote.rules.push_back(std::move(rule));
  }
  std::ranges::reverse(vote.rules);
  return vote;
}

}  // namespace riddle
