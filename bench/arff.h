// Weka's table format, dense or sparse, with the label in the last column.
#pragma once

#include <string>
#include <vector>

#include "learner/core/dataset.h"

namespace riddle {

struct ArffTable {
  Dataset data;
  std::vector<std::string> labels;
  /// The column in the file of each attribute of `data`, where flags come first.
  std::vector<std::size_t> columns;
};

/// An attribute of the values {0,1} with none missing becomes a flag. Throws Error.
ArffTable read_arff(const std::string& path);

}  // namespace riddle
