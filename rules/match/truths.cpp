#include "rules/match/truths.h"

namespace riddle {
namespace {

constexpr std::size_t kUsualVoters = 120;

}  // namespace

Hits Truths::true_conditions() const {
  Hits all;
  true_conditions_.for_each([&](std::size_t id) { all.push_back(static_cast<ConditionId>(id)); });
  return all;
}

Truths Truths::with(const Hits& conditions) const {
  Truths more = *this;
  for (const ConditionId id : conditions) more.true_conditions_.add(id);
  return more;
}

Truth Truths::truth_of(NodeId node) const {
  return matcher_->evaluate(node, [this](const Matcher::Node& condition) {
    if (true_conditions_.has(condition.first)) return Truth::yes;
    return closed_.has(condition.field) ? Truth::no : Truth::unknown;
  });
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
  true_conditions_.for_each([&](std::size_t condition) {
    for (const RuleId rule : matcher_->rules_using(static_cast<ConditionId>(condition)))
      rules.add(rule);
  });
  return rules;
}

std::optional<std::vector<const Rule*>> Truths::true_rules(const Bits& among,
                                                           Matcher::RuleRange range,
                                                           bool first_only, bool wait) const {
  std::vector<const Rule*> found;
  for (std::size_t id = among.next(range.begin, range.end); id < range.end;
       id = among.next(id + 1, range.end)) {
    const Matcher::CompiledRule& compiled = matcher_->rules()[id];
    const Truth truth = truth_of(compiled.root);
    if (truth == Truth::unknown && wait) return std::nullopt;
    if (truth != Truth::yes) continue;
    if (first_only) return std::vector{compiled.rule};
    if (found.empty()) found.reserve(kUsualVoters);
    found.push_back(compiled.rule);
  }
  return found;
}

std::optional<Verdict> Truths::decide(bool wait) const {
  // A rule that is true with some fields unknown stays true with all closed, so without waiting
  // the candidates of the last stage will do.
  const Bits among = candidates(wait ? closed_stages() : kStageCount);
  std::optional<Verdict> verdict;
  for (std::size_t i = 0; i < matcher_->sets().size() && !verdict; ++i) {
    const RuleSet& set = matcher_->sets()[i];
    auto rules = true_rules(among, matcher_->rules_of(i), set.mode == Mode::first_match, wait);
    if (!rules) return std::nullopt;
    if (set.mode == Mode::vote) {
      verdict = decide_by_vote(set, std::move(*rules));
    } else {
      verdict = rules->empty() ? decide_by_default(set) : decide_by_rule(set, *rules->front());
    }
  }
  if (!verdict) verdict.emplace();
  verdict->shadow =
      true_rules(among, matcher_->shadow_rules(), false, false).value_or(verdict->shadow);
  return verdict;
}

std::optional<Verdict> Truths::early_verdict() const { return decide(true); }

Verdict Truths::final_verdict() const { return decide(false).value_or(Verdict{}); }

bool Truths::has_unknown_shadow_rules() const {
  return !true_rules(candidates(closed_stages()), matcher_->shadow_rules(), false, true);
}

std::vector<RuleId> Truths::triggered() const {
  const Bits among = candidates(kStageCount);
  const std::size_t end = matcher_->rules().size();
  std::vector<RuleId> found;
  for (std::size_t id = among.next(0, end); id < end; id = among.next(id + 1, end)) {
    if (truth_of(matcher_->rules()[id].root) == Truth::yes)
      found.push_back(static_cast<RuleId>(id));
  }
  return found;
}

}  // namespace riddle
