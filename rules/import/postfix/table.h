// Reads a Postfix regexp or pcre table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rules/import/foreign_regex.h"
#include "rules/import/imported.h"

namespace riddle {

enum class TableType : std::uint8_t { regexp, pcre };

struct TableTest {
  ForeignRegex regex;
  bool is_negated = false;
  SourcePlace place;
};

struct TableEntry {
  SourcePlace place;
  /// Those of each `if` around it, and then its own. All are about the same header or line.
  std::vector<TableTest> tests;
  /// In capitals.
  std::string action;
  std::string text;
  /// Without what Postfix fills in from the match, as for `$1`.
  std::string fixed_text;
  bool is_filled_in = false;
  /// The comment right above it.
  std::string comment;
};

/// Without a type it is read as pcre, with a note on each line that could mean something else.
/// Throws Error if the file cannot be read.
std::vector<TableEntry> read_table(const std::string& path, std::optional<TableType> type,
                                   Imported& imported);

}  // namespace riddle
