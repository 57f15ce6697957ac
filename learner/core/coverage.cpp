#include "learner/core/coverage.h"

namespace riddle {

Coverage::Coverage(const Dataset& data, const Examples& examples)
    : data_(data), weights_(data.rows()), all_(rows(examples)) {
  for (const auto [row, weight] : examples) weights_[row] = weight;
}

const Bits& Coverage::rows_of(const Test& test) {
  const auto [entry, is_new] = known_.try_emplace(test);
  Bits& passing = entry->second;
  if (!is_new) return passing;
  if (const Bits* with = data_.rows_with(test.attribute)) {
    passing = test.relation == Test::Relation::above ? all_ & *with : all_ - *with;
  } else {
    passing = Bits(data_.rows());
    all_.for_each([&](std::size_t row) {
      if (test.passes(data_, static_cast<Row>(row))) passing.add(row);
    });
  }
  return passing;
}

Bits Coverage::rows_of(std::span<const Test> tests) {
  Bits passing = all_;
  for (const Test& test : tests) passing &= rows_of(test);
  return passing;
}

std::vector<Bits> Coverage::rows_without_each(std::span<const Test> tests, const Bits& within) {
  std::vector<Bits> without;
  Bits running = within;
  for (const Test& test : tests) {
    without.push_back(running);
    running &= rows_of(test);
  }
  running = all_;
  for (std::size_t i = tests.size(); i-- > 0;) {
    without[i] &= running;
    running &= rows_of(tests[i]);
  }
  return without;
}

Counts Coverage::count(const Bits& rows) const {
  Counts counts(data_.label_count());
  rows.for_each(
      [&](std::size_t row) { counts[data_.label_of(static_cast<Row>(row))] += weights_[row]; });
  return counts;
}

Covered Coverage::count(const Bits& rows, LabelId label) const {
  Covered covered;
  rows.for_each([&](std::size_t row) {
    const double own = data_.label_of(static_cast<Row>(row)) == label ? 1 : 0;
    covered.positive += own * weights_[row];
    covered.negative += (1 - own) * weights_[row];
  });
  return covered;
}

Examples Coverage::examples(const Bits& rows) const {
  Examples view;
  rows.for_each([&](std::size_t row) { view.push_back({static_cast<Row>(row), weights_[row]}); });
  return view;
}

Bits Coverage::rows(const Examples& examples) const {
  Bits set(data_.rows());
  for (const Example& example : examples) set.add(example.row);
  return set;
}

}  // namespace riddle
