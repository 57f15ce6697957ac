#include "rules/verdict.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

namespace riddle {
namespace {

// Votes are added as whole millionths, so a total does not depend on the order of addition and
// 0.1 + 0.2 ties with 0.3.
constexpr double kUnitsPerVote = 1e6;

using Totals = std::vector<std::pair<std::string_view, std::int64_t>>;

void add_vote(Totals& totals, std::string_view label, double vote) {
  auto total = std::ranges::find(totals, label, &Totals::value_type::first);
  if (total == totals.end()) total = totals.insert(total, {label, 0});
  total->second += std::llround(vote * kUnitsPerVote);
}

}  // namespace

double Verdict::vote_of(const Rule& rule) const {
  const double vote = set->vote_of(rule);
  return set->normalize_to ? std::round(vote * scale() * kUnitsPerVote) / kUnitsPerVote : vote;
}

double Verdict::score_of(std::string_view some_label) const {
  for (const auto& [name, score] : scores) {
    if (name == some_label) return score;
  }
  return 0;
}

double Verdict::lead() const {
  std::optional<double> runner_up;
  for (const auto& [name, score] : scores) {
    if (name != label) runner_up = std::max(runner_up.value_or(score), score);
  }
  return std::max(0.0, score_of(label) - runner_up.value_or(0));
}

Verdict decide_by_rule(const RuleSet& set, const Rule& rule) {
  return {.label = rule.label,
          .set = &set,
          .rules = {&rule},
          .scores = {{rule.label, rule.accuracy.value_or(1)}}};
}

std::optional<Verdict> decide_by_default(const RuleSet& set) {
  if (set.default_label.empty()) return std::nullopt;
  return Verdict{.label = set.default_label, .set = &set};
}

std::optional<Verdict> decide_by_vote(const RuleSet& set, std::vector<const Rule*> triggered) {
  Totals totals;
  for (const auto& [label, head_start] : set.bias) add_vote(totals, label, head_start);
  const std::size_t voters =
      std::ranges::count_if(triggered, [&](const Rule* rule) { return set.vote_of(*rule) > 0; });
  const double scale = scale_of_votes(set.normalize_to, voters);
  for (const Rule* rule : triggered) add_vote(totals, rule->label, set.vote_of(*rule) * scale);
  std::ranges::stable_sort(totals, std::greater(), &Totals::value_type::second);
  const bool won =
      !triggered.empty() && (totals.size() == 1 || totals[0].second > totals[1].second);

  std::optional<Verdict> verdict =
      won ? Verdict{.label = totals[0].first, .set = &set} : decide_by_default(set);
  if (!verdict) return verdict;
  verdict->voters = voters;
  for (const auto& [label, units] : totals) {
    verdict->scores.emplace_back(label, static_cast<double>(units) / kUnitsPerVote);
  }
  const auto stronger = [&](const Rule* a, const Rule* b) {
    return set.vote_of(*a) > set.vote_of(*b);
  };
  if (!std::ranges::is_sorted(triggered, stronger)) std::ranges::stable_sort(triggered, stronger);
  verdict->against.reserve(triggered.size());
  std::erase_if(triggered, [&](const Rule* rule) {
    const bool lost = !won || rule->label != verdict->label;
    if (lost) verdict->against.push_back(rule);
    return lost;
  });
  verdict->rules = std::move(triggered);
  return verdict;
}

std::vector<std::string_view> ids_of(std::span<const Rule* const> rules) {
  std::vector<std::string_view> ids;
  ids.reserve(rules.size());
  for (const Rule* rule : rules) ids.emplace_back(rule->id);
  return ids;
}

}  // namespace riddle
