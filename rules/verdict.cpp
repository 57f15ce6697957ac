#include "rules/verdict.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

namespace riddle {
namespace {

using Totals = std::vector<std::pair<std::string_view, std::int64_t>>;

void add_vote(Totals& totals, std::string_view label, double vote) {
  auto total = std::ranges::find(totals, label, &Totals::value_type::first);
  if (total == totals.end()) total = totals.insert(total, {label, 0});
  total->second += to_millionths(vote);
}

void sort_by_vote(const RuleSet& set, std::vector<const Rule*>& rules) {
  const auto stronger = [&](const Rule* a, const Rule* b) {
    return set.vote_of(*a) > set.vote_of(*b);
  };
  if (!std::ranges::is_sorted(rules, stronger)) std::ranges::stable_sort(rules, stronger);
}

// Those who voted for the new label now speak for the verdict.
void change_label(Verdict& verdict, std::string_view label) {
  verdict.label = label;
  std::vector<const Rule*> voters = std::exchange(verdict.rules, {});
  voters.insert(voters.end(), verdict.against.begin(), verdict.against.end());
  if (voters.empty()) return;
  sort_by_vote(*verdict.set, voters);
  verdict.against.clear();
  for (const Rule* rule : voters) {
    (rule->label == label ? verdict.rules : verdict.against).push_back(rule);
  }
}

}  // namespace

double Verdict::vote_of(const Rule& rule) const {
  const double vote = set->vote_of(rule);
  return set->normalize_to ? from_millionths(to_millionths(vote * scale())) : vote;
}

double Verdict::score_of(std::string_view some_label) const {
  for (const auto& [name, score] : scores) {
    if (name == some_label) return score;
  }
  return 0;
}

double Verdict::lead_of(std::string_view some_label) const {
  std::optional<double> runner_up;
  for (const auto& [name, score] : scores) {
    if (name != some_label) runner_up = std::max(runner_up.value_or(score), score);
  }
  return score_of(some_label) - runner_up.value_or(0);
}

std::vector<std::string_view> Verdict::reasons() const {
  if (is_released) return {"released"};
  if (listed) return {listed->list->allows ? "sender-allowed" : "sender-blocked"};
  std::vector<std::string_view> ids;
  ids.reserve(point_rules.size() + rules.size());
  for (const Rule* rule : point_rules) {
    const double for_spam = rule->points.value_or(0);
    const bool speaks_for_label = label == kSpam ? for_spam > 0 : for_spam < 0;
    if (speaks_for_label && !points.are_overruled) ids.emplace_back(rule->id);
  }
  for (const Rule* rule : rules) ids.emplace_back(rule->id);
  return ids;
}

Verdict decide_by_rule(const RuleSet& set, const Rule& rule) {
  return {.label = rule.label,
          .set = &set,
          .rules = {&rule},
          .scores = {{rule.label, rule.accuracy.value_or(1)}},
          .points = {.are_overruled = true}};
}

Verdict decide_by_sender(const ListedSender& listed) {
  const std::string_view label = listed.list->allows ? kHam : kSpam;
  return {
      .label = label, .scores = {{label, 1}}, .listed = listed, .points = {.are_overruled = true}};
}

Verdict decide_by_release() {
  return {.scores = {{kHam, 1}}, .is_released = true, .points = {.are_overruled = true}};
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
    verdict->scores.emplace_back(label, from_millionths(units));
  }
  if (won || !set.bias.empty()) verdict->points.of_vote = kSpamPoints + verdict->lead_of(kSpam);
  verdict->points.are_overruled = won && verdict->label != kHam && verdict->label != kSpam;
  sort_by_vote(set, triggered);
  verdict->against.reserve(triggered.size());
  std::erase_if(triggered, [&](const Rule* rule) {
    const bool lost = !won || rule->label != verdict->label;
    if (lost) verdict->against.push_back(rule);
    return lost;
  });
  verdict->rules = std::move(triggered);
  return verdict;
}

void apply_points(Verdict& verdict, std::vector<const Rule*> triggered,
                  const Thresholds& thresholds) {
  std::int64_t sum = 0;
  for (const Rule* rule : triggered) sum += to_millionths(rule->points.value_or(0));
  std::ranges::stable_sort(triggered, std::greater(),
                           [](const Rule* rule) { return std::abs(rule->points.value_or(0)); });
  verdict.point_rules = std::move(triggered);

  Points& points = verdict.points;
  points.of_rules = from_millionths(sum);
  points.start_as_spam = verdict.label == kSpam;
  verdict.reached = points.reached(thresholds);
  if (points.make_spam(thresholds.spam) != points.start_as_spam) {
    change_label(verdict, points.start_as_spam ? kHam : kSpam);
  }
}

std::vector<std::string_view> ids_of(std::span<const Rule* const> rules) {
  std::vector<std::string_view> ids;
  ids.reserve(rules.size());
  for (const Rule* rule : rules) ids.emplace_back(rule->id);
  return ids;
}

}  // namespace riddle
