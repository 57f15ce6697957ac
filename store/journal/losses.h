// What the daemon could not write to the journal, for `doctor` to show.
#pragma once

#include <cstddef>
#include <ctime>
#include <string>

#include "store/journal/format.h"

namespace riddle {

/// Since the last whole day that had none.
struct JournalLosses {
  std::size_t rows = 0;
  std::size_t copies = 0;
  /// Their senders got a 451.
  std::size_t holds = 0;
  /// Of the last one. `add_losses` sets the time.
  std::time_t time = 0;
  std::string cause;

  bool any() const { return rows + copies + holds > 0; }
};

/// `2 rows, and the copy of 1 message`
std::string describe(const JournalLosses& losses);

/// None if the record is missing, damaged, or more than a day old.
JournalLosses read_losses(const JournalPaths& paths);

/// The record has a fixed size and is written in place, which still works on a full disk. Any
/// failure is ignored: the log has the same.
void add_losses(const JournalPaths& paths, const JournalLosses& more);

}  // namespace riddle
