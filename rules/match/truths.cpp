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

Truth Truths::truth_of_condition(const Matcher::Node& condition) const {
  if (true_conditions_.has(condition.first)) return Truth::yes;
  if (!closed_.has(condition.field)) return Truth::unknown;
  if (awaited_.empty() && undecided_.empty()) return Truth::no;
  const bool is_open =
      std::ranges::binary_search(awaited_, condition.first) || undecided_.contains(condition.first);
  return is_open ? Truth::unknown : Truth::no;
}

Truth Truths::truth_of(NodeId node) const {
  return matcher_->evaluate(
      node, [this](const Matcher::Node& condition) { return truth_of_condition(condition); },
      [this](const Matcher::Node& named) {
        return has_expired(*matcher_->rules()[named.operand].rule) ? Truth::no
                                                                   : truth_of(named.first);
      });
}

// The rules as of one moment. Each is evaluated at most once, however many others name it.
class Truths::RuleTruths {
 public:
  struct Evaluated {
    std::vector<const Rule*> triggered;
    std::vector<const Rule*> unknown;
  };

  explicit RuleTruths(const Truths& truths)
      : truths_(truths),
        matcher_(*truths.matcher_),
        may_hold_(truths.candidates()),
        holds_(matcher_.rules().size()),
        evaluated_(matcher_.rules().size()) {}

  /// Calls `visit` with each rule of the range that is not false, until it returns false.
  template <class Visit>
  void for_each(Matcher::RuleRange range, const Visit& visit) {
    for (std::size_t id = may_hold_.next(range.begin, range.end); id < range.end;
         id = may_hold_.next(id + 1, range.end)) {
      Truth truth = truth_of_rule(static_cast<RuleId>(id));
      const auto& [rule, set, root] = matcher_.rules()[id];
      if (truth == Truth::unknown && truths_.assumption_ != nullptr)
        truth = (*truths_.assumption_)(*rule, *set) ? Truth::yes : Truth::no;
      if (truth != Truth::no && !visit(static_cast<RuleId>(id), truth)) return;
    }
  }

  /// The true rules of a range, or with `first_only` the first; nothing if that depends on an
  /// unknown rule and `wait` is set.
  std::optional<std::vector<const Rule*>> true_rules(Matcher::RuleRange range, bool first_only,
                                                     bool wait) {
    std::vector<const Rule*> found;
    bool is_known = true;
    for_each(range, [&](RuleId id, Truth truth) {
      if (truth == Truth::unknown) return is_known = !wait;
      if (found.empty() && !first_only) found.reserve(kUsualVoters);
      found.push_back(matcher_.rules()[id].rule);
      return !first_only;
    });
    return is_known ? std::optional(std::move(found)) : std::nullopt;
  }

  Evaluated evaluate(std::size_t order, Role role) {
    Evaluated rules;
    for (const std::size_t set : matcher_.orders()[order]) {
      for_each(matcher_.rules_of(set, role), [&](RuleId id, Truth truth) {
        (truth == Truth::yes ? rules.triggered : rules.unknown)
            .push_back(matcher_.rules()[id].rule);
        return true;
      });
    }
    return rules;
  }

 private:
  Truth truth_of_rule(RuleId id) {
    if (may_hold_.has(id) && !evaluated_.has(id)) {
      evaluated_.add(id);
      const Matcher::CompiledRule& compiled = matcher_.rules()[id];
      const Truth truth = matcher_.evaluate(
          compiled.root,
          [this](const Matcher::Node& condition) { return truths_.truth_of_condition(condition); },
          [this](const Matcher::Node& named) { return truth_of_rule(named.operand); });
      if (truth == Truth::no || truths_.has_expired(*compiled.rule)) may_hold_.remove(id);
      if (truth == Truth::yes) holds_.add(id);
    }
    if (!may_hold_.has(id)) return Truth::no;
    return holds_.has(id) ? Truth::yes : Truth::unknown;
  }

  const Truths& truths_;
  const Matcher& matcher_;
  Bits may_hold_;
  Bits holds_;
  Bits evaluated_;
};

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

Bits Truths::candidates() const {
  Bits rules = matcher_->open_without_hits(closed_);
  const auto add_rules_of = [&](std::size_t condition) {
    for (const RuleId rule : matcher_->rules_indexed_by(static_cast<ConditionId>(condition)))
      rules.add(rule);
  };
  true_conditions_.for_each(add_rules_of);
  std::ranges::for_each(awaited_, add_rules_of);
  std::ranges::for_each(undecided_, add_rules_of);
  return rules;
}

std::optional<Verdict> Truths::decide_before_points(RuleTruths& rules, const Criteria& criteria,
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
    auto found = rules.true_rules(matcher_->rules_of(place), set.mode == Mode::first_match, wait);
    if (!found) return std::nullopt;
    if (set.mode == Mode::vote) {
      verdict = decide_by_vote(set, std::move(*found));
    } else if (!found->empty()) {
      verdict = decide_by_rule(set, *found->front());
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
  RuleTruths rules(*this);
  std::optional<Verdict> verdict = decide_before_points(rules, criteria, wait);
  if (!verdict) return verdict;
  RuleTruths::Evaluated point_rules = rules.evaluate(criteria.order, Role::gives_points);
  apply_points(*verdict, std::move(point_rules.triggered), criteria.thresholds);
  if (wait && may_reach_another(*verdict, point_rules.unknown, criteria.thresholds))
    return std::nullopt;
  verdict->shadow = rules.evaluate(criteria.order, Role::shadow).triggered;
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
  RuleTruths rules(*this);
  bool is_any_unknown = false;
  for (const std::size_t set : matcher_->orders()[order]) {
    for (const Role role : {Role::shadow, Role::gives_points}) {
      rules.for_each(matcher_->rules_of(set, role), [&](RuleId /*id*/, Truth truth) {
        is_any_unknown |= truth == Truth::unknown;
        return !is_any_unknown;
      });
    }
  }
  return is_any_unknown;
}

std::vector<RuleId> Truths::triggered() const {
  std::vector<RuleId> found;
  RuleTruths(*this).for_each({0, static_cast<RuleId>(matcher_->rules().size())},
                             [&](RuleId id, Truth truth) {
                               if (truth == Truth::yes) found.push_back(id);
                               return true;
                             });
  return found;
}

}  // namespace riddle
