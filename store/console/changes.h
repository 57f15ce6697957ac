// The list of what was changed in the console: by whom, when, and from what. Failures throw Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "store/journal/sqlite.h"

namespace riddle {

/// One thing, with its two values. An empty value says that it is absent.
struct ChangeStep {
  std::string target;
  std::string before;
  std::string after;
  /// For a rule: how many come before it.
  std::size_t place = 0;
};

struct ConsoleChange {
  std::string author;
  /// `rule`, `veto`, `list`, `mark`, `release`, `generation` or `account`.
  std::string kind;
  /// It may hold text from mail, which is not printable yet.
  std::string summary;
  std::vector<ChangeStep> steps;

  std::int64_t number = 0;
  std::time_t time = 0;
  /// Empty unless it was undone.
  std::string undone_by;
  std::time_t undone_at = 0;
};

/// Returns its number. Only the newest 50,000 are kept.
std::int64_t add_change(Database& database, const ConsoleChange& change);
void set_outcome(Database& database, const ConsoleChange& change);
void note_undone(Database& database, std::int64_t number, const std::string& author);

/// From the number `last` down. If `target` is set, only those with a step on it.
std::vector<ConsoleChange> read_changes(Database& database, std::int64_t last, std::size_t limit,
                                        std::string_view target = {});

/// Removes those with any text that `is_meant`.
void erase_changes(Database& database, const std::function<bool(std::string_view)>& is_meant);

}  // namespace riddle
