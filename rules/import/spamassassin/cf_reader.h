// Reads SpamAssassin's files into the lines that count: with comments, `include` and conditionals
// dealt with.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rules/import/imported.h"

namespace riddle {

struct CfLine {
  SourcePlace place;
  /// In lower case, and by its newest name.
  std::string keyword;
  std::string value;
};

/// A folder stands for its `.pre` and then its `.cf` files. Throws Error if one of `paths` cannot
/// be read.
std::vector<CfLine> read_cf_files(std::span<const std::string> paths, Imported& imported);

/// With `welcomelist` and `blocklist` for their old names. Keeps capitals.
std::string with_new_names(std::string word);

}  // namespace riddle
