// Small tables for the tests of the algorithms.
#pragma once

#include <cmath>
#include <functional>

#include "learner/algorithms.h"
#include "learner/trees/pruning.h"
#include "tests/support.h"

namespace riddle {

using Choices = std::map<std::string, std::string>;

inline Model learn_with(const Dataset& data, std::string_view name, const Choices& choices = {}) {
  const Algorithm& algorithm = find_algorithm(name);
  return algorithm.learn(data, data.all_examples(),
                         configure(algorithm, choices, Strings{"0", "1", "2"}));
}

inline Tree tree_with(const Dataset& data, std::string_view name, const Choices& choices = {}) {
  const Algorithm& algorithm = find_algorithm(name);
  Counter counter(data);
  return learn_tree(counter, data.all_examples(), algorithm.induction,
                    configure(algorithm, choices, {}));
}

inline Dataset numeric_table(const std::vector<LabelId>& labels,
                             const std::vector<std::vector<double>>& columns) {
  Dataset data(labels, 2);
  for (const std::vector<double>& column : columns) data.add_numbers(column);
  return data;
}

/// One categorical attribute; `counts[category][label]` records of each kind.
inline Dataset categorical_table(Scale scale, const std::vector<std::vector<std::size_t>>& counts) {
  std::vector<LabelId> labels;
  std::vector<Code> codes;
  for (Code code = 0; code < counts.size(); ++code) {
    for (LabelId label = 0; label < counts[code].size(); ++label) {
      labels.insert(labels.end(), counts[code][label], label);
      codes.insert(codes.end(), counts[code][label], code);
    }
  }
  Dataset data(labels, counts[0].size());
  data.add_categories(scale, counts.size(), codes);
  return data;
}

/// Ten flags, a nominal attribute (10), an ordinal one (11) and a numeric one (12), with the rules
/// flag 0 and flag 1 -> 1; category 2 and number > 5.5 -> 2; grade >= 4 and flag 2 -> 1; else 0.
inline Dataset planted_table(std::size_t rows, double noise, double missing, std::uint64_t seed) {
  Random random(seed);
  std::vector<LabelId> labels;
  std::vector<std::vector<AttributeId>> flags(rows);
  std::vector<Code> categories;
  std::vector<Code> grades;
  std::vector<double> numbers;
  for (std::vector<AttributeId>& set : flags) {
    for (AttributeId flag = 0; flag < 10; ++flag) {
      if (random.chance(0.4)) set.push_back(flag);
    }
    const auto has = [&](AttributeId flag) { return std::ranges::count(set, flag) != 0; };
    const auto category = static_cast<Code>(random.below(4));
    const auto grade = static_cast<Code>(random.below(6));
    const auto number = static_cast<double>(random.below(10));
    LabelId label = (has(0) && has(1)) || (grade >= 4 && has(2)) ? 1 : 0;
    if (category == 2 && number > 5.5) label = 2;
    labels.push_back(random.chance(noise) ? static_cast<LabelId>((label + 1 + random.below(2)) % 3)
                                          : label);
    categories.push_back(random.chance(missing) ? kMissing : category);
    grades.push_back(random.chance(missing) ? kMissing : grade);
    numbers.push_back(random.chance(missing) ? std::nan("") : number);
  }
  Dataset data(labels, 3);
  data.set_flags(10, flags);
  data.add_categories(Scale::nominal, 4, categories);
  data.add_categories(Scale::ordinal, 6, grades);
  data.add_numbers(numbers);
  return data;
}

template <class Predictor>
double accuracy_of(const Predictor& predictor, const Dataset& data) {
  double right = 0;
  for (Row row = 0; row < data.rows(); ++row)
    right += predictor.predict(data, row) == data.label_of(row) ? 1 : 0;
  return right / static_cast<double>(data.rows());
}

}  // namespace riddle
