#include "learner/voting/binary_problem.h"

#include <algorithm>

namespace riddle {

Renumbering::Renumbering(const std::vector<bool>& kept) {
  std::uint32_t next = 0;
  numbers_.reserve(kept.size());
  for (const bool is_kept : kept) numbers_.push_back(is_kept ? next++ : kDropped);
}

void Renumbering::apply(std::span<const std::uint32_t> old,
                        std::vector<std::uint32_t>& into) const {
  into.resize(old.size());
  // With no branch, as nothing can predict which rules are kept.
  auto end = into.begin();
  for (const std::uint32_t rule : old) {
    *end = numbers_[rule];
    end += *end != kDropped ? 1 : 0;
  }
  into.erase(end, into.end());
}

Renumbering BinaryProblem::keep_rules(const std::vector<bool>& kept) {
  std::vector<CandidateRule> left;
  left.reserve(std::ranges::count(kept, true));
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (kept[i]) left.push_back(std::move(rules[i]));
  }
  rules = std::move(left);
  Renumbering renumbering(kept);
  for (BinaryExample& example : examples) renumbering.apply(example.rules, example.rules);
  return renumbering;
}

}  // namespace riddle
