// Whether any message can make some rules trigger and others not.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "rules/match/condition_tester.h"
#include "rules/match/matcher.h"

namespace riddle {

struct Goal {
  NodeId node;
  bool must_hold;
  /// In a group: the first child that is still open, and how many before it were met.
  std::uint32_t next_child = 0;
  std::uint32_t children_met = 0;
};

/// A backtracking search over the truth of conditions. The question is NP-hard, so the effort is
/// bounded, for each question and for all together; past that the answer is `unknown`.
class Solver {
 public:
  explicit Solver(const Matcher& matcher);

  Truth can_meet(std::span<const Goal> goals);
  /// Whether `can_meet` says no. Quicker, as the first answer in doubt ends the search.
  bool is_impossible(std::span<const Goal> goals);
  bool exhausted() const;

 private:
  struct Demands {
    std::vector<const ConditionTester*> must_hold;
    std::vector<const ConditionTester*> must_fail;
  };

  Truth search_until(Truth enough, std::span<const Goal> goals);
  Truth search(std::vector<Goal> goals, std::vector<Goal> choices, std::size_t depth);
  Truth choose(std::vector<Goal> choices, std::size_t depth);
  bool assign(ConditionId condition, bool holds);
  void undo_to(std::size_t trail_size);
  Truth judge_assignment();
  Truth truth_of(NodeId node);

  const Matcher& matcher_;
  std::vector<std::unique_ptr<ConditionTester>> testers_;
  std::vector<Truth> assigned_;
  std::vector<ConditionId> trail_;
  std::map<Field, Demands> demands_;
  Truth enough_ = Truth::yes;
  std::size_t steps_ = 0;
  std::size_t step_limit_ = 0;
};

}  // namespace riddle
