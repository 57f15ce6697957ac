#include "learner/core/counter.h"

#include <algorithm>

namespace riddle {
namespace {

// What rounding leaves of a difference between equal sums.
constexpr double kNothing = 1e-9;

std::size_t most_levels(const Dataset& data) {
  std::size_t most = 0;
  for (const Attribute& attribute : data.attributes())
    most = std::max(most, attribute.levels.size());
  return most;
}

}  // namespace

Counter::Counter(const Dataset& data, std::size_t flags)
    : data_(data),
      flags_(std::min(flags, data.flag_count())),
      ignored_(data.attributes().size()),
      by_code_(most_levels(data) * data.label_count()),
      codes_seen_(most_levels(data)) {
  for (std::size_t flag = flags_; flag < data.flag_count(); ++flag) ignored_.add(flag);
}

void Counter::count(const Examples& examples) {
  examples_ = &examples;
  total_ = data_.count(examples);
  const std::size_t labels = data_.label_count();
  flag_weights_.assign(flags_ * labels, 0);
  constexpr std::size_t kLookAhead = 4;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    // The lists of much mail lie far beyond the cache.
    const AttributeId* soon =
        data_.flags_of(examples[std::min(i + kLookAhead, examples.size() - 1)].row).data();
    __builtin_prefetch(soon);
    const auto [row, weight] = examples[i];
    const LabelId label = data_.label_of(row);
    for (const AttributeId flag : data_.flags_of(row)) {
      if (flag >= flags_) break;
      flag_weights_[flag * labels + label] += weight;
    }
  }
}

const Histogram& Counter::histogram(AttributeId attribute) {
  histogram_.attribute = attribute;
  histogram_.codes.clear();
  if (attribute < data_.flag_count()) {
    fill_from_flag();
  } else {
    fill_from_column();
  }
  return histogram_;
}

void Counter::fill_from_flag() {
  const std::size_t labels = total_.size();
  const CountsView with(&flag_weights_[histogram_.attribute * labels], labels);
  const double weight_with = sum(with);
  if (weight_with == 0 || sum(total_) - weight_with < kNothing) return;
  histogram_.codes.push_back(0);
  histogram_.codes.push_back(1);
  histogram_.weights.resize(2 * labels);
  histogram_.known.resize(labels);
  histogram_.missing.resize(labels);
  for (std::size_t label = 0; label < labels; ++label) {
    histogram_.weights[label] = std::max(0.0, total_[label] - with[label]);
    histogram_.weights[labels + label] = with[label];
    histogram_.known[label] = total_[label];
    histogram_.missing[label] = 0;
  }
}

// Codes are ranks, so walking the codes that were seen takes the place of sorting the examples.
void Counter::fill_from_column() {
  const std::size_t labels = total_.size();
  histogram_.weights.clear();
  histogram_.known.assign(labels, 0);
  histogram_.missing.assign(labels, 0);
  for (const auto [row, weight] : *examples_) {
    const Code code = data_.code(histogram_.attribute, row);
    if (code == kMissing) {
      histogram_.missing[data_.label_of(row)] += weight;
    } else {
      by_code_[code * labels + data_.label_of(row)] += weight;
      codes_seen_.add(code);
    }
  }
  codes_seen_.for_each([&](std::size_t code) {
    histogram_.codes.push_back(static_cast<Code>(code));
    for (std::size_t label = 0; label < labels; ++label) {
      histogram_.weights.push_back(std::exchange(by_code_[code * labels + label], 0));
      histogram_.known[label] += histogram_.weights.back();
    }
  });
  for (const Code code : histogram_.codes) codes_seen_.remove(code);
}

double threshold_after(const Dataset& data, const Histogram& histogram, std::size_t index) {
  const std::vector<double>& levels = data.attributes()[histogram.attribute].levels;
  return (levels[histogram.codes[index]] + levels[histogram.codes[index + 1]]) / 2;
}

}  // namespace riddle
