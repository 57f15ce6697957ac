#include "rules/check/solver.h"

#include <algorithm>

#include "rules/check/feasibility.h"

namespace riddle {
namespace {

using Kind = Expression::Kind;

constexpr std::size_t kStepsPerQuestion = 1'000'000;
constexpr std::size_t kStepsInAll = 10'000'000;
constexpr std::size_t kStepsPerRegex = 5'000;
constexpr std::size_t kMaxDepth = 1'000;

// Fields of one family, such as from and from.domain, come from the same bytes.
std::string family_of(const Field& field) {
  std::string name = field.name.empty() ? to_string(field) : field.name;
  if (name == "raw.body" || name == "size" || name.starts_with("html.")) return "body";
  if (name == "auth.user") return name;
  std::ranges::replace(name, '-', '_');
  if (name == "content_type" || name == "body.type") return "attachment";
  return name.substr(0, name.find('.'));
}

// How many children of a group must be as the goal wants the group.
std::uint32_t children_to_meet(const Matcher::Node& group, bool must_hold) {
  if (group.kind == Kind::reference) return 1;
  return must_hold ? group.operand : group.children - group.operand + 1;
}

}  // namespace

Solver::Solver(const Matcher& matcher)
    : matcher_(matcher),
      testers_(matcher.conditions().size()),
      assigned_(matcher.conditions().size(), Truth::unknown) {}

bool Solver::exhausted() const { return steps_ > kStepsInAll; }

Truth Solver::can_meet(std::span<const Goal> goals) { return search_until(Truth::yes, goals); }

bool Solver::is_impossible(std::span<const Goal> goals) {
  return search_until(Truth::unknown, goals) == Truth::no;
}

Truth Solver::search_until(Truth enough, std::span<const Goal> goals) {
  if (exhausted()) return Truth::unknown;
  enough_ = enough;
  step_limit_ = steps_ + kStepsPerQuestion;
  return search({goals.begin(), goals.end()}, {}, 0);
}

// Assigns what the goals force, and sets aside the goals that leave a choice.
Truth Solver::search(std::vector<Goal> goals, std::vector<Goal> choices, std::size_t depth) {
  const std::size_t trail_size = trail_.size();
  bool consistent = true;
  while (consistent && !goals.empty() && ++steps_ < step_limit_) {
    const Goal goal = goals.back();
    goals.pop_back();
    const Matcher::Node& node = matcher_.node(goal.node);
    if (node.kind == Kind::condition) {
      consistent = assign(node.first, goal.must_hold);
    } else if (node.kind == Kind::negation) {
      goals.push_back({node.first, !goal.must_hold});
    } else if (children_to_meet(node, goal.must_hold) == node.children) {
      for (NodeId i = 0; i < node.children; ++i) goals.push_back({node.first + i, goal.must_hold});
    } else {
      choices.push_back(goal);
    }
  }
  Truth result = consistent ? Truth::unknown : Truth::no;
  if (consistent && goals.empty() && depth < kMaxDepth) result = choose(std::move(choices), depth);
  undo_to(trail_size);
  return result;
}

Truth Solver::choose(std::vector<Goal> choices, std::size_t depth) {
  steps_ += choices.size() / 16;
  const auto is_met = [&](Goal goal) {
    return truth_of(goal.node) == (goal.must_hold ? Truth::yes : Truth::no);
  };
  while (!choices.empty() && is_met(choices.back())) choices.pop_back();
  if (choices.empty()) return judge_assignment();

  const Goal goal = choices.back();
  choices.pop_back();
  const Matcher::Node& node = matcher_.node(goal.node);
  Truth best = Truth::no;
  const std::uint32_t missing = children_to_meet(node, goal.must_hold) - goal.children_met;
  for (NodeId i = goal.next_child; i + missing <= node.children && best < enough_; ++i) {
    std::vector<Goal> rest = choices;
    if (missing > 1) rest.push_back({goal.node, goal.must_hold, i + 1, goal.children_met + 1});
    best = std::max(best, search({{node.first + i, goal.must_hold}}, std::move(rest), depth + 1));
  }
  return best;
}

bool Solver::assign(ConditionId condition, bool holds) {
  const Truth wanted = holds ? Truth::yes : Truth::no;
  if (assigned_[condition] != Truth::unknown) return assigned_[condition] == wanted;
  const Condition& source = *matcher_.conditions()[condition];
  if (!testers_[condition]) {
    testers_[condition] = std::make_unique<ConditionTester>(source);
    if (takes_regex(source.op)) steps_ += kStepsPerRegex;
  }
  assigned_[condition] = wanted;
  trail_.push_back(condition);
  // No value is built to meet a count.
  if (source.is_counted()) return true;
  Demands& demands = demands_[source.field];
  (holds ? demands.must_hold : demands.must_fail).push_back(testers_[condition].get());
  return true;
}

void Solver::undo_to(std::size_t trail_size) {
  for (; trail_.size() > trail_size; trail_.pop_back()) {
    const ConditionId condition = trail_.back();
    const Truth assigned = std::exchange(assigned_[condition], Truth::unknown);
    if (matcher_.conditions()[condition]->is_counted()) continue;
    const auto entry = demands_.find(matcher_.conditions()[condition]->field);
    auto& [must_hold, must_fail] = entry->second;
    (assigned == Truth::yes ? must_hold : must_fail).pop_back();
    if (must_hold.empty() && must_fail.empty()) demands_.erase(entry);
  }
}

Truth Solver::judge_assignment() {
  const auto is_counted = [this](ConditionId id) {
    return matcher_.conditions()[id]->is_counted();
  };
  Truth result = std::ranges::any_of(trail_, is_counted) ? Truth::unknown : Truth::yes;
  std::map<std::string, std::size_t> fields_in_family;
  for (const auto& [field, demands] : demands_) ++fields_in_family[family_of(field)];
  for (const auto& [field, demands] : demands_) {
    result = std::min(result,
                      can_satisfy(info(field.kind), demands.must_hold, demands.must_fail, steps_));
    if (result == Truth::no) break;
    // Values built for one field alone may not fit together with its relatives'.
    if (!demands.must_hold.empty() && fields_in_family[family_of(field)] > 1)
      result = Truth::unknown;
  }
  return result;
}

Truth Solver::truth_of(NodeId node) {
  std::size_t leaves = 0;
  const Truth truth = matcher_.evaluate(node, [&](const Matcher::Node& leaf) {
    ++leaves;
    return assigned_[leaf.first];
  });
  steps_ += leaves / 16;
  return truth;
}

}  // namespace riddle
