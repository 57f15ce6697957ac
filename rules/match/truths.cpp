#include "rules/match/truths.h"

#include <algorithm>

namespace riddle {
namespace {

constexpr std::size_t kUsualVoters = 120;

// More points never reach a lower threshold, so it is enough to try the least and the most.
bool may_reach_another(const Verdict& verdict, std::span<const Rule* const> unknown,
                       const Thresholds& thresholds) {
  for (const double sign : {-1, 1}) {
    std::int64_t sum = to_millionths(verdict.points.of_rules);
    for (const Rule* rule : unknown) {
      const double points = rule->points.value_or(0);
      if (points * sign > 0) sum += to_millionths(points);
    }
    Points extreme = verdict.points;
    extreme.of_rules = from_millionths(sum);
    if (extreme.reached(thresholds) != verdict.reached) return true;
  }
  return false;
}

}  // namespace

Hits Truths::true_conditions() const {
  Hits all;
  true_conditions_.for_each([&](std::size_t id) { all.push_back(static_cast<ConditionId>(id)); });
  for (const ConditionId id : undecided_) all.push_back(id | kUndecided);
  return all;
}

Truths Truths::with(const Hits& conditions) const {
  Truths more = *this;
  for (const ConditionId hit : conditions) more.add(hit);
  return more;
}

void Truths::await(Hits hits) {
  for (ConditionId& hit : hits) hit &= ~kUndecided;
  std::ranges::sort(hits);
  awaited_ = std::move(hits);
}

Truth Truths::truth_of(NodeId node) const {
  return matcher_->evaluate(
      node,
      [this](const Matcher::Node& condition) {
        if (true_conditions_.has(condition.first)) return Truth::yes;
        if (!closed_.has(condition.field)) return Truth::unknown;
        const bool is_open = std::ranges::binary_search(awaited_, condition.first) ||
                             undecided_.contains(condition.first);
        return is_open ? Truth::unknown : Truth::no;
      },
      now_);
}

Truth Truths::truth_of_rule(RuleId id) const {
  const Matcher::CompiledRule& compiled = matcher_->rules()[id];
  const Truth truth = truth_of(compiled.root);
  if (truth == Truth::no || has_expired(*compiled.rule)) return Truth::no;
  if (truth == Truth::yes || assumption_ == nullptr) return truth;
  return (*assumption_)(*compiled.rule, *compiled.set) ? Truth::yes : Truth::no;
}

std::size_t Truths::occurrences(ConditionId condition) const {
  const auto found = occurrences_.find(condition);
  return found == occurrences_.end() ? 0 : found->second;
}

bool Truths::is_undecided(ConditionId condition) const {
  return undecided_.contains(condition) && !true_conditions_.has(condition);
}

std::vector<const Rule*> Truths::undecided_rules(std::size_t order) const {
  std::set<RuleId> users;
  for (const ConditionId condition : undecided_) {
    if (!is_undecided(condition)) continue;
    for (const RuleId user : matcher_->rules_using(condition)) users.insert(user);
  }
  std::vector<const Rule*> rules;
  for (const RuleId user : users) {
    const auto& [rule, set, root] = matcher_->rules()[user];
    const auto place = static_cast<std::size_t>(set - matcher_->sets().data());
    if (std::ranges::count(matcher_->orders()[order], place) != 0 &&
        truth_of(root) == Truth::unknown) {
      rules.push_back(rule);
    }
  }
  return rules;
}

std::size_t Truths::closed_stages() const {
  std::size_t count = 0;
  while (count < kStageCount && closed_.has_all(fields_closing_at(static_cast<Stage>(count)))) {
    ++count;
  }
  return count;
}

Bits Truths::candidates(std::size_t closed_stages) const {
  Bits rules = matcher_->open_without_hits(closed_stages);
  const auto add_users = [&](std::size_t condition) {
    for (const RuleId rule : matcher_->rules_using(static_cast<ConditionId>(condition)))
      rules.add(rule);
  };
  true_conditions_.for_each(add_users);
  std::ranges::for_each(awaited_, add_users);
  std::ranges::for_each(undecided_, add_users);
  return rules;
}

std::optional<std::vector<const Rule*>> Truths::true_rules(const Bits& among,
                                                           Matcher::RuleRange range,
                                                           bool first_only, bool wait) const {
  std::vector<const Rule*> found;
  for (std::size_t id = among.next(range.begin, range.end); id < range.end;
       id = among.next(id + 1, range.end)) {
    const Matcher::CompiledRule& compiled = matcher_->rules()[id];
    const Truth truth = truth_of_rule(static_cast<RuleId>(id));
    if (truth == Truth::unknown && wait) return std::nullopt;
    if (truth != Truth::yes) continue;
    if (first_only) return std::vector{compiled.rule};
    if (found.empty()) found.reserve(kUsualVoters);
    found.push_back(compiled.rule);
  }
  return found;
}

Truths::Evaluated Truths::evaluate(const Bits& among, std::size_t order, Role role) const {
  Evaluated rules;
  for (const std::size_t set : matcher_->orders()[order]) {
    const auto [begin, end] = matcher_->rules_of(set, role);
    for (std::size_t id = among.next(begin, end); id < end; id = among.next(id + 1, end)) {
      const Truth truth = truth_of_rule(static_cast<RuleId>(id));
      if (truth == Truth::no) continue;
      (truth == Truth::yes ? rules.triggered : rules.unknown).push_back(matcher_->rules()[id].rule);
    }
  }
  return rules;
}

std::optional<Verdict> Truths::decide_before_points(const Bits& among, const Criteria& criteria,
                                                    bool wait) const {
  // Only the admin's own first-match rules go before a sender list.
  const std::optional<ListedSender>& listed = criteria.listing.found;
  std::optional<Verdict> verdict;
  for (const std::size_t place : matcher_->orders()[criteria.order]) {
    const RuleSet& set = matcher_->sets()[place];
    // No list brings to life a file that comes after a default rule.
    const bool is_last = !set.default_label.empty();
    if (listed && !set.is_own_list()) {
      if (is_last) break;
      continue;
    }
    auto rules = true_rules(among, matcher_->rules_of(place), set.mode == Mode::first_match, wait);
    if (!rules) return std::nullopt;
    if (set.mode == Mode::vote) {
      verdict = decide_by_vote(set, std::move(*rules));
    } else if (!rules->empty()) {
      verdict = decide_by_rule(set, *rules->front());
    } else if (!listed) {
      verdict = decide_by_default(set);
    }
    if (verdict || is_last) break;
  }
  if (!verdict) verdict = listed ? decide_by_sender(*listed) : Verdict{};
  if (wait && !criteria.listing.is_known && !verdict->is_by_own_rule()) return std::nullopt;
  return verdict;
}

std::optional<Verdict> Truths::decide(const Criteria& criteria, bool wait) const {
  // A rule that is true with some fields unknown stays true with all closed, so without waiting
  // the candidates of the last stage will do.
  const Bits among = candidates(wait ? closed_stages() : kStageCount);
  std::optional<Verdict> verdict = decide_before_points(among, criteria, wait);
  if (!verdict) return verdict;
  Evaluated point_rules = evaluate(among, criteria.order, Role::gives_points);
  apply_points(*verdict, std::move(point_rules.triggered), criteria.thresholds);
  if (wait && may_reach_another(*verdict, point_rules.unknown, criteria.thresholds))
    return std::nullopt;
  verdict->shadow = evaluate(among, criteria.order, Role::shadow).triggered;
  if (!undecided_.empty()) verdict->undecided = undecided_rules(criteria.order);
  return verdict;
}

std::optional<Verdict> Truths::early_verdict(const Criteria& criteria) const {
  return decide(criteria, true);
}

Verdict Truths::final_verdict(const Criteria& criteria) const {
  return decide(criteria, false).value_or(Verdict{});
}

Verdict Truths::verdict_assuming(const RuleTest& triggers, const Criteria& criteria) const {
  Truths assumed = *this;
  assumed.assumption_ = &triggers;
  return assumed.final_verdict(criteria);
}

bool Truths::has_more_to_report(std::size_t order) const {
  const Bits among = candidates(closed_stages());
  return !evaluate(among, order, Role::shadow).unknown.empty() ||
         !evaluate(among, order, Role::gives_points).unknown.empty();
}

std::vector<RuleId> Truths::triggered() const {
  const Bits among = candidates(kStageCount);
  const std::size_t end = matcher_->rules().size();
  std::vector<RuleId> found;
  for (std::size_t id = among.next(0, end); id < end; id = among.next(id + 1, end)) {
    if (truth_of_rule(static_cast<RuleId>(id)) == Truth::yes)
      found.push_back(static_cast<RuleId>(id));
  }
  return found;
}

}  // namespace riddle
