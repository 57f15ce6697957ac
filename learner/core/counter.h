// The counting kernel: how the labels of some examples spread over each attribute's values.
#pragma once

#include <cstddef>
#include <vector>

#include "learner/core/dataset.h"

namespace riddle {

/// A bin for each value that occurs, in rising order.
struct Histogram {
  AttributeId attribute = 0;
  std::vector<Code> codes;
  /// Bin after bin, a weight for each label.
  std::vector<double> weights;
  /// The sum of all bins.
  Counts known;
  Counts missing;

  std::size_t size() const { return codes.size(); }
  CountsView bin(std::size_t index) const { return {&weights[index * known.size()], known.size()}; }
};

/// Holds its work space, so use one again and again, on one thread.
class Counter {
 public:
  /// Only the first `flags` flags are counted.
  explicit Counter(const Dataset& data, std::size_t flags = SIZE_MAX);

  const Dataset& data() const { return data_; }

  /// Counts all flags in one pass over the rows' lists. `examples` must outlive the calls below.
  void count(const Examples& examples);
  const Counts& total() const { return total_; }

  /// Calls `visit` with the histogram of each attribute that has two values or more.
  template <class Visit>
  void for_each_histogram(const Visit& visit) {
    for (AttributeId attribute = 0; attribute < data_.attributes().size(); ++attribute) {
      if (ignored_.has(attribute)) continue;
      if (const Histogram& found = histogram(attribute); found.size() > 1) visit(found);
    }
  }

  /// Lasts until the next call.
  const Histogram& histogram(AttributeId attribute);

  /// Keeps an attribute out of `for_each_histogram`.
  void ignore(AttributeId attribute) { ignored_.add(attribute); }

 private:
  void fill_from_flag();
  void fill_from_column();

  const Dataset& data_;
  const Examples* examples_ = nullptr;
  std::size_t flags_;
  Bits ignored_;
  Counts total_;
  std::vector<double> flag_weights_;
  /// All zero between calls.
  std::vector<double> by_code_;
  Bits codes_seen_;
  Histogram histogram_;
};

/// The threshold between bin `index` and the next: their midpoint.
double threshold_after(const Dataset& data, const Histogram& histogram, std::size_t index);

inline void add_to(Counts& counts, CountsView more) {
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += more[i];
}

}  // namespace riddle
