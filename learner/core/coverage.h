// Which examples a rule covers, as bitsets.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "learner/core/model.h"

namespace riddle {

/// The weight of the covered examples that have a rule's label, and of those that do not.
struct Covered {
  double positive = 0;
  double negative = 0;

  double total() const { return positive + negative; }
  Covered operator+(Covered other) const {
    return {positive + other.positive, negative + other.negative};
  }
  Covered operator-(Covered other) const {
    return {positive - other.positive, negative - other.negative};
  }
};

inline Covered covered_of(CountsView counts, LabelId label) {
  return {counts[label], sum(counts) - counts[label]};
}

/// Remembers each test's rows. For one thread.
class Coverage {
 public:
  Coverage(const Dataset& data, const Examples& examples);

  const Dataset& data() const { return data_; }
  const Bits& all() const { return all_; }
  double weight_of(std::size_t row) const { return weights_[row]; }

  const Bits& rows_of(const Test& test);
  Bits rows_of(std::span<const Test> tests);
  /// For each test, the rows of `within` that pass all the others.
  std::vector<Bits> rows_without_each(std::span<const Test> tests, const Bits& within);

  Counts count(const Bits& rows) const;
  Covered count(const Bits& rows, LabelId label) const;
  Examples examples(const Bits& rows) const;
  Bits rows(const Examples& examples) const;

 private:
  const Dataset& data_;
  std::vector<double> weights_;
  Bits all_;
  std::map<Test, Bits> known_;
};

}  // namespace riddle
