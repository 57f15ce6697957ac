#include "rules/check/set_analysis.h"

#include <algorithm>
#include <array>

#include "rules/check/solver.h"

namespace riddle {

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

}  // namespace riddle
