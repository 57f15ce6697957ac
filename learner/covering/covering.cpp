#include "learner/covering/covering.h"

#include <algorithm>

#include "learner/covering/refiner.h"

namespace riddle {
namespace {

std::vector<LabelId> rarest_first(const Counts& counts, std::optional<LabelId> target) {
  std::vector<LabelId> order;
  for (LabelId label = 0; label < counts.size(); ++label) {
    if (counts[label] > 0) order.push_back(label);
  }
  // Of equally frequent labels the first, which for mail is ham, comes last and is the default.
  std::ranges::sort(order, {}, [&](LabelId label) {
    return std::tuple(label != target, counts[label], counts.size() - label);
  });
  return order;
}

Model cover_in_order(Coverage& coverage, const std::vector<LabelId>& order,
                     const CoverLabel& cover) {
  Model list{.default_label = order.back()};
  Bits remaining = coverage.all();
  for (const LabelId label : std::span(order).first(order.size() - 1)) {
    for (LearnedRule& rule : cover(remaining, label)) {
      remaining -= coverage.rows_of(rule.tests);
      list.rules.push_back(std::move(rule));
    }
  }
  return list;
}

Model cover_each(Coverage& coverage, const std::vector<LabelId>& order, const CoverLabel& cover) {
  Model vote{.mode = Mode::vote, .weighting = Weighting::accuracy, .default_label = order.back()};
  Bits uncovered = coverage.all();
  for (const LabelId label : order) {
    for (LearnedRule& rule : cover(coverage.all(), label)) {
      const Bits rows = coverage.rows_of(rule.tests);
      const Covered covered = coverage.count(rows, label);
      rule.weight = covered.positive / covered.total();
      uncovered -= rows;
      vote.rules.push_back(std::move(rule));
    }
  }
  if (const Counts rest = coverage.count(uncovered); sum(rest) > 0) {
    vote.default_label = coverage.data().best_label(rest);
  }
  return vote;
}

// At each step the best rule of any label.
Model cover_as_cn2(Coverage& coverage, const Parameters& parameters) {
  // The more attributes there are, the more narrow rules are pure by chance, and the more the
  // m-estimate must favour broad ones.
  constexpr double kMostMPerExample = 0.5;
  constexpr double kManyAttributes = 1000;
  constexpr double kMOfDefault = 50;
  const Dataset& data = coverage.data();
  const double m_per_example =
      kMostMPerExample *
      std::min(1.0, static_cast<double>(data.attributes().size()) / kManyAttributes);
  Bits remaining = coverage.all();
  const Counts all = coverage.count(remaining);
  Model list;
  while (true) {
    const double m = kUsualM + m_per_example * sum(coverage.count(remaining));
    std::optional<RatedRule> best;
    for (const LabelId label : rarest_first(all, std::nullopt)) {
      auto rule = search_general_to_specific(coverage, remaining, label, parameters, m);
      if (rule && (!best || rule->quality > best->quality)) best = std::move(rule);
    }
    if (!best) break;
    remaining -= coverage.rows_of(best->rule.tests);
    merge_tests(best->rule.tests);
    list.rules.push_back(std::move(best->rule));
  }
  // An m-estimate too, so that a few odd examples at the end do not choose the default.
  Counts rest = coverage.count(remaining);
  for (LabelId label = 0; label < rest.size(); ++label)
    rest[label] += kMOfDefault * all[label] / sum(all);
  list.default_label = data.best_label(rest);
  while (!list.rules.empty() && list.rules.back().label == list.default_label)
    list.rules.pop_back();
  return list;
}

}  // namespace

Model cover_labels(Coverage& coverage, const Parameters& parameters,
                   const CoverLabel& cover_label) {
  const std::vector<LabelId> order =
      rarest_first(coverage.count(coverage.all()), parameters.target);
  Model model = parameters.mode == Mode::vote ? cover_each(coverage, order, cover_label)
                                              : cover_in_order(coverage, order, cover_label);
  for (LearnedRule& rule : model.rules) merge_tests(rule.tests);
  return model;
}

Model learn_by_covering(const Dataset& data, const Examples& examples,
                        const Parameters& parameters) {
  Coverage coverage(data, examples);
  if (parameters.search == Search::general_to_specific && parameters.mode == Mode::first_match &&
      !parameters.target) {
    return cover_as_cn2(coverage, parameters);
  }
  Random random(parameters.seed);
  const auto best_rule = [&](const Bits& rows, LabelId label) {
    if (parameters.search == Search::specific_to_general)
      return search_specific_to_general(coverage, rows, label, parameters, random);
    const auto found = search_general_to_specific(coverage, rows, label, parameters, kUsualM);
    return found ? std::optional(found->rule) : std::nullopt;
  };
  return cover_labels(coverage, parameters, [&](Bits remaining, LabelId label) {
    std::vector<LearnedRule> rules;
    while (auto rule = best_rule(remaining, label)) {
      // In a vote no earlier rule shields a later one, so its mistakes must stay in sight.
      coverage.rows_of(rule->tests).for_each([&](std::size_t row) {
        const bool own = data.label_of(static_cast<Row>(row)) == label;
        if (own || parameters.mode == Mode::first_match) remaining.remove(row);
      });
      rules.push_back(std::move(*rule));
    }
    return rules;
  });
}

}  // namespace riddle
