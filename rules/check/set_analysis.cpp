#include "rules/check/set_analysis.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "rules/check/solver.h"

namespace riddle {
namespace {

// A word that a rule cannot trigger without, or nothing. A rule can be hidden only by rules whose
// key word it mentions, which spares comparing every pair.
std::string key_word(const Rule& rule) {
  for (const Expression& part : rule.when.children) {
    const Condition& condition = part.condition;
    const bool by_words = condition.op == Operator::has || compares_whole_values(condition.op);
    const FieldType type = info(condition.field.kind).type;
    if (!by_words || condition.operands().size() != 1) continue;
    if (type == FieldType::ip || type == FieldType::number) continue;
    const std::vector<std::string> words = words_of(condition.operands().front());
    if (!words.empty()) return std::ranges::max(words, {}, &std::string::size);
  }
  return {};
}

class EarlierRules {
 public:
  void add(RuleId id, const Rule& rule) { by_key_word_[key_word(rule)].push_back(id); }

  std::vector<RuleId> that_may_hide(const Rule& rule) const {
    constexpr std::size_t kMaxOperandsRead = 100;
    std::vector<std::string> words{""};
    for (const Condition* condition : conditions_in(rule.when)) {
      const auto& operands = condition->operands();
      for (std::size_t i = 0; i < std::min(operands.size(), kMaxOperandsRead); ++i) {
        for (std::string& word : words_of(operands[i])) words.push_back(std::move(word));
      }
    }
    std::vector<RuleId> found;
    for (const std::string& word : words) {
      if (const auto rules = by_key_word_.find(word); rules != by_key_word_.end()) {
        found.insert(found.end(), rules->second.begin(), rules->second.end());
      }
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

 private:
  StringMap<std::vector<RuleId>> by_key_word_;
};

std::string why_hidden(const Matcher& matcher, Solver& solver, RuleId id,
                       const std::vector<RuleId>& earlier) {
  std::vector<Goal> goals{{matcher.rules()[id].root, true}};
  for (const RuleId other : earlier) goals.push_back({matcher.rules()[other].root, false});
  if (earlier.empty() || solver.can_meet(goals) != Truth::no) return {};
  for (const RuleId other : earlier) {
    const auto& [rule, set, root] = matcher.rules()[other];
    if (solver.can_meet(std::array{goals.front(), Goal{root, false}}) == Truth::no) {
      return fmt::format(
          "is hidden by the earlier rule \"{}\" ({}:{}), which triggers whenever it "
          "does; move it up, or remove it",
          rule->id, set->path, rule->where.line);
    }
  }
  return "is hidden by earlier rules, one of which triggers whenever it does; move it up";
}

}  // namespace

SetProperties properties_of(const Matcher& matcher, std::size_t set) {
  const auto [begin, end] = matcher.rules_of(set);
  const auto rules = matcher.rules();
  std::vector<Goal> none_triggers;
  for (RuleId id = begin; id < end; ++id) none_triggers.push_back({rules[id].root, false});
  Solver solver(matcher);
  SetProperties properties{.mutually_exclusive = Truth::yes,
                           .exhaustive = !solver.can_meet(none_triggers)};

  for (RuleId second = begin + 1; second < end; ++second) {
    for (RuleId first = begin; first < second; ++first) {
      const Truth both = solver.can_meet(
          std::array{Goal{rules[first].root, true}, Goal{rules[second].root, true}});
      properties.mutually_exclusive = std::min(properties.mutually_exclusive, !both);
      if (both == Truth::yes) {
        properties.first = rules[first].rule;
        properties.second = rules[second].rule;
      }
      if (both == Truth::yes || (both == Truth::unknown && solver.exhausted())) return properties;
    }
  }
  return properties;
}

void warn_of_idle_rules(const Matcher& matcher, Diagnostics& diagnostics) {
  const auto sets = matcher.sets();
  const auto deciding =
      std::ranges::find_if(sets, [](auto& set) { return !set.default_label.empty(); });
  for (auto later = deciding; later != sets.end(); ++later) {
    if (later == deciding) continue;
    diagnostics.warning(later->path, {1, 1},
                        fmt::format("this file never decides if it comes after {}, which has a "
                                    "default rule; put it first, or remove that \"default\"",
                                    deciding->path));
  }

  Solver solver(matcher);
  EarlierRules earlier;
  for (RuleId id = 0; id < matcher.rules().size() && !solver.exhausted(); ++id) {
    const auto& [rule, set, root] = matcher.rules()[id];
    std::string problem;
    if (solver.can_meet(std::array{Goal{root, true}}) == Truth::no) {
      problem = "can never trigger: no message meets all its conditions; is an \"any:\" missing?";
    } else if (!rule->shadow) {
      // In a vote, a rule that an earlier file hides is only idle, and the learner's business.
      if (set->mode == Mode::vote) continue;
      problem = why_hidden(matcher, solver, id, earlier.that_may_hide(*rule));
      if (problem.empty()) earlier.add(id, *rule);
    }
    if (problem.empty()) continue;
    diagnostics.warning(set->path, rule->where, fmt::format("rule \"{}\" {}", rule->id, problem));
  }
}

}  // namespace riddle
