// The table that every algorithm learns from. It knows nothing of mail.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/bits.h"
#include "base/random.h"

namespace riddle {

using Row = std::uint32_t;
using LabelId = std::uint32_t;
using AttributeId = std::uint32_t;

/// A category's number, or a number's rank among the attribute's distinct values.
using Code = std::uint32_t;
constexpr Code kMissing = UINT32_MAX;

/// Weight by label.
using Counts = std::vector<double>;
using CountsView = std::span<const double>;
inline double sum(CountsView counts) { return std::accumulate(counts.begin(), counts.end(), 0.0); }

/// Weights, folds and the records at a node are all views of this form.
struct Example {
  Row row;
  double weight;
};
using Examples = std::vector<Example>;

enum class Scale : std::uint8_t { flag, nominal, ordinal, numeric };

struct Attribute {
  Scale scale;
  /// The value of each code, rising. For all but numeric attributes it is the code itself.
  std::vector<double> levels;
  /// Scales the prior on its vote, beside those of the other attributes.
  double weight = 1;
  /// The label that it may not vote for.
  std::optional<LabelId> never_for;
  /// Whether a reader would find it unconvincing in a rule.
  bool is_weak_reason = false;
};

class Dataset {
 public:
  Dataset(std::vector<LabelId> labels, std::size_t label_count);

  /// Adds the yes/no attributes, before any other: for each row, the numbers of those it has, in
  /// any order and with any repeats.
  void set_flags(std::size_t count, std::vector<std::vector<AttributeId>> by_row);
  void add_categories(Scale scale, std::size_t categories, std::vector<Code> codes);
  /// NaN is a missing value. The values are sorted here, once.
  void add_numbers(std::span<const double> values);
  Attribute& attribute(AttributeId id) { return attributes_[id]; }

  /// `costs[truth][given]` is the cost of giving a record of one label the other.
  void set_costs(std::vector<Counts> costs);

  std::size_t rows() const { return labels_.size(); }
  std::size_t label_count() const { return label_weights_.size(); }
  std::size_t flag_count() const { return flag_count_; }
  std::span<const Attribute> attributes() const { return attributes_; }

  LabelId label_of(Row row) const { return labels_[row]; }
  /// In rising order.
  std::span<const AttributeId> flags_of(Row row) const { return flags_by_row_[row]; }
  /// Of many thousand flags, null for all but the first few hundred: the rest are seldom asked for,
  /// and their columns would take more memory than the rows' lists.
  const Bits* rows_with(AttributeId attribute) const {
    return attribute < flag_columns_.size() ? &flag_columns_[attribute] : nullptr;
  }
  Code code(AttributeId attribute, Row row) const {
    if (const Bits* with = rows_with(attribute)) return with->has(row) ? 1 : 0;
    if (attribute < flag_count())
      return std::ranges::binary_search(flags_of(row), attribute) ? 1 : 0;
    return columns_[attribute - flag_count()][row];
  }

  /// The rows, each weighed by the cost of mistaking its label; without costs, by 1.
  Examples examples(std::span<const Row> rows) const;
  Examples all_examples() const;
  Counts count(const Examples& examples) const;
  /// The label of least expected cost; without costs, the majority.
  LabelId best_label(CountsView counts) const;

 private:
  std::vector<LabelId> labels_;
  std::vector<Attribute> attributes_;
  std::vector<std::vector<AttributeId>> flags_by_row_;
  std::size_t flag_count_ = 0;
  std::vector<Bits> flag_columns_;
  std::vector<std::vector<Code>> columns_;
  std::vector<Counts> costs_;
  Counts label_weights_;
};

/// The matrix in which every mistake costs 1.
std::vector<Counts> equal_costs(std::size_t labels);

/// Deals the examples at random into parts with like shares of each label.
std::vector<Examples> stratify(const Dataset& data, Examples examples, std::size_t parts,
                               Random& random);

/// All parts but one, together.
Examples all_but(const std::vector<Examples>& parts, std::size_t left_out);

}  // namespace riddle
