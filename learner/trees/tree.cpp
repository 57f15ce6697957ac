#include "learner/trees/tree.h"

#include <algorithm>

namespace riddle {
namespace {

Tree grow(Counter& counter, Examples examples, const Induction& induction,
          const Parameters& parameters, std::size_t depth, LabelId parent_label) {
  const Dataset& data = counter.data();
  Tree node{data.count(examples), parent_label};
  if (examples.empty()) return node;
  node.label = data.best_label(node.counts);
  const bool pure = std::ranges::count_if(node.counts, [](double count) { return count > 0; }) < 2;
  if (pure || depth == parameters.max_depth || sum(node.counts) < 2 * parameters.min_leaf)
    return node;

  counter.count(examples);
  std::optional<Split> split = induction.choose(counter, parameters);
  if (!split) return node;
  node.split = std::move(*split);
  std::vector<Examples> branches =
      partition(data, examples, node.split, induction.fractional_cases);
  Examples().swap(examples);
  for (Examples& branch : branches) {
    node.children.push_back(
        grow(counter, std::move(branch), induction, parameters, depth + 1, node.label));
  }
  return node;
}

std::size_t first_passed(const Split& split, const Dataset& data, Row row) {
  std::size_t branch = 0;
  while (branch + 1 < split.tests.size() && !split.tests[branch].passes(data, row)) ++branch;
  return branch;
}

bool is_missing(const Split& split, const Dataset& data, Row row) {
  return data.code(split.tests.front().attribute, row) == kMissing;
}

}  // namespace

std::size_t Tree::leaves() const {
  std::size_t count = is_leaf() ? 1 : 0;
  for (const Tree& child : children) count += child.leaves();
  return count;
}

std::size_t Tree::branch_of(const Dataset& data, Row row) const {
  return first_passed(split, data, row);
}

LabelId Tree::predict(const Dataset& data, Row row) const {
  const Tree* node = this;
  while (!node->is_leaf()) node = &node->children[node->branch_of(data, row)];
  return node->label;
}

Tree grow_tree(Counter& counter, Examples examples, const Induction& induction,
               const Parameters& parameters) {
  return grow(counter, std::move(examples), induction, parameters, 0, 0);
}

std::vector<Examples> partition(const Dataset& data, const Examples& examples, const Split& split,
                                bool fractional_cases) {
  std::vector<Examples> branches(split.tests.size());
  if (const AttributeId flag = split.tests.front().attribute; flag < data.flag_count()) {
    // Pruning partitions by flags again and again, and they have no missing values.
    for (Examples& branch : branches) branch.reserve(examples.size());
    for (const Example& example : examples)
      branches[data.code(flag, example.row)].push_back(example);
    return branches;
  }
  Counts known(branches.size());
  Examples undecided;
  for (const Example& example : examples) {
    if (fractional_cases && is_missing(split, data, example.row)) {
      undecided.push_back(example);
      continue;
    }
    const std::size_t branch = first_passed(split, data, example.row);
    branches[branch].push_back(example);
    known[branch] += example.weight;
  }
  const double total = sum(known);
  for (const auto [row, weight] : undecided) {
    if (total == 0) branches[first_passed(split, data, row)].push_back({row, weight});
    for (std::size_t i = 0; i < branches.size(); ++i) {
      if (known[i] > 0) branches[i].push_back({row, weight * known[i] / total});
    }
  }
  return branches;
}

void state_missing_branches(Tree& tree, const Dataset& data, const Examples& examples) {
  if (tree.is_leaf()) return;
  const std::vector<Examples> branches = partition(data, examples, tree.split, true);
  Examples missing = examples;
  std::erase_if(missing,
                [&](const Example& one) { return !is_missing(tree.split, data, one.row); });

  std::vector<std::pair<double, double>> merits;
  for (std::size_t i = 0; i < branches.size(); ++i) {
    Tree& child = tree.children[i];
    state_missing_branches(child, data, branches[i]);
    double right = 0;
    for (const auto [row, weight] : missing) {
      if (child.predict(data, row) == data.label_of(row)) right += weight;
    }
    merits.emplace_back(right, sum(child.counts));
  }
  const std::size_t best = std::ranges::max_element(merits) - merits.begin();
  for (std::size_t i = 0; i < branches.size(); ++i) tree.split.tests[i].if_missing = i == best;
}

}  // namespace riddle
