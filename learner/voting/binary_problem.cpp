#include "learner/voting/binary_problem.h"

namespace riddle {

void BinaryProblem::keep_rules(const std::vector<bool>& kept) {
  constexpr std::uint32_t kDropped = UINT32_MAX;
  std::vector<std::uint32_t> renumbered(rules.size(), kDropped);
  std::vector<CandidateRule> left;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (!kept[i]) continue;
    renumbered[i] = static_cast<std::uint32_t>(left.size());
    left.push_back(std::move(rules[i]));
  }
  rules = std::move(left);
  for (BinaryExample& example : examples) {
    // With no branch, as nothing can predict which rules are kept.
    auto end = example.rules.begin();
    for (const std::uint32_t rule : example.rules) {
      *end = renumbered[rule];
      end += *end != kDropped ? 1 : 0;
    }
    example.rules.erase(end, example.rules.end());
  }
}

}  // namespace riddle
