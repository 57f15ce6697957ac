// Results go to stdout, and messages and progress to stderr.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "mail/mailbox/mailbox_reader.h"

namespace riddle {

/// Text from mail in `result` must already be printable.
void print(std::string_view result);
/// Throws Error if any result could not be written.
void finish_output();

/// A message of one line or more. It is made printable here.
void tell(std::string_view message);

/// Names the files that were skipped, and returns the exit code that they call for.
int tell_of_skipped(const ReadReport& report);

/// Columns padded to one width. Bit `i` of `right_aligned` is set for a column of numbers.
std::string table(const std::vector<std::vector<std::string>>& rows, unsigned right_aligned = 0);

/// A line that counts up, shown only on a terminal. It is wiped before any other output.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin(std::string task);
  void step();

 private:
  void show();

  std::string task_;
  std::size_t count_ = 0;
  std::chrono::steady_clock::time_point shown_at_;
};

}  // namespace riddle
