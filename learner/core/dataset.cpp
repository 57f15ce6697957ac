#include "learner/core/dataset.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace riddle {
namespace {

constexpr std::size_t kMaxFlagColumns = 4096;
constexpr std::size_t kColumnsOfManyFlags = 320;

// By two digits. Comparing would take several times as long, in branches that nothing predicts.
class RadixSorter {
 public:
  /// For numbers below `count`.
  explicit RadixSorter(std::size_t count)
      : bits_((std::bit_width(count) + 1) / 2), starts_(std::size_t{1} << bits_) {}

  void sort(std::vector<AttributeId>& numbers) {
    halfway_.resize(numbers.size());
    sort_by_digit(numbers, halfway_, 0);
    sort_by_digit(halfway_, numbers, bits_);
  }

 private:
  void sort_by_digit(std::span<const AttributeId> from, std::span<AttributeId> to,
                     std::size_t shift) {
    const std::size_t mask = starts_.size() - 1;
    std::ranges::fill(starts_, 0);
    for (const AttributeId number : from) ++starts_[number >> shift & mask];
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
    for (const AttributeId number : from) to[starts_[number >> shift & mask]++] = number;
  }

  std::size_t bits_;
  std::vector<std::uint32_t> starts_;
  std::vector<AttributeId> halfway_;
};

}  // namespace

Dataset::Dataset(std::vector<LabelId> labels, std::size_t label_count)
    : labels_(std::move(labels)), flags_by_row_(labels_.size()), label_weights_(label_count, 1) {}

void Dataset::set_flags(std::size_t count, std::vector<std::vector<AttributeId>> by_row) {
  attributes_.assign(count, {Scale::flag, {0, 1}});
  flag_count_ = count;
  flag_columns_.assign(count <= kMaxFlagColumns ? count : kColumnsOfManyFlags, Bits(rows()));
  flags_by_row_ = std::move(by_row);
  RadixSorter sorter(count);
  for (Row row = 0; row < rows(); ++row) {
    std::vector<AttributeId>& flags = flags_by_row_[row];
    sorter.sort(flags);
    flags.erase(std::unique(flags.begin(), flags.end()), flags.end());
    for (const AttributeId flag : flags) {
      if (flag >= flag_columns_.size()) break;
      flag_columns_[flag].add(row);
    }
  }
}

void Dataset::add_categories(Scale scale, std::size_t categories, std::vector<Code> codes) {
  std::vector<double> levels(categories);
  std::iota(levels.begin(), levels.end(), 0);
  attributes_.push_back({scale, std::move(levels)});
  columns_.push_back(std::move(codes));
}

void Dataset::add_numbers(std::span<const double> values) {
  std::vector<double> levels(values.begin(), values.end());
  std::erase_if(levels, [](double value) { return std::isnan(value); });
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  std::vector<Code>& codes = columns_.emplace_back();
  for (const double value : values) {
    const auto rank = std::ranges::lower_bound(levels, value) - levels.begin();
    codes.push_back(std::isnan(value) ? kMissing : static_cast<Code>(rank));
  }
  attributes_.push_back({Scale::numeric, std::move(levels)});
}

void Dataset::set_costs(std::vector<Counts> costs) {
  costs_ = std::move(costs);
  // Scaled so that the total stays the number of rows, which pruning takes for the evidence.
  double total = 0;
  for (const LabelId label : labels_) total += sum(costs_[label]);
  for (LabelId label = 0; label < label_count(); ++label) {
    label_weights_[label] = sum(costs_[label]) * static_cast<double>(rows()) / total;
  }
}

Examples Dataset::examples(std::span<const Row> rows) const {
  Examples view;
  for (const Row row : rows) view.push_back({row, label_weights_[labels_[row]]});
  return view;
}

Examples Dataset::all_examples() const {
  std::vector<Row> all(rows());
  std::iota(all.begin(), all.end(), 0);
  return examples(all);
}

Counts Dataset::count(const Examples& examples) const {
  Counts counts(label_count());
  for (const auto [row, weight] : examples) counts[labels_[row]] += weight;
  return counts;
}

LabelId Dataset::best_label(CountsView counts) const {
  if (costs_.empty())
    return static_cast<LabelId>(std::ranges::max_element(counts) - counts.begin());
  Counts expected(label_count());
  for (LabelId truth = 0; truth < label_count(); ++truth) {
    for (LabelId given = 0; given < label_count(); ++given) {
      expected[given] += counts[truth] / label_weights_[truth] * costs_[truth][given];
    }
  }
  return static_cast<LabelId>(std::ranges::min_element(expected) - expected.begin());
}

std::vector<Counts> equal_costs(std::size_t labels) {
  std::vector<Counts> costs(labels, Counts(labels, 1));
  for (std::size_t i = 0; i < labels; ++i) costs[i][i] = 0;
  return costs;
}

std::vector<Examples> stratify(const Dataset& data, Examples examples, std::size_t parts,
                               Random& random) {
  random.shuffle(examples);
  std::vector<Examples> dealt(parts);
  std::size_t next = 0;
  for (LabelId label = 0; label < data.label_count(); ++label) {
    for (const Example& example : examples) {
      if (data.label_of(example.row) == label) dealt[next++ % parts].push_back(example);
    }
  }
  return dealt;
}

Examples all_but(const std::vector<Examples>& parts, std::size_t left_out) {
  Examples rest;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i != left_out) rest.insert(rest.end(), parts[i].begin(), parts[i].end());
  }
  return rest;
}

}  // namespace riddle
