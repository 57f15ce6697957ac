// Which marks stand. A later one on the same message replaces or undoes an earlier one, but a
// user's never an admin's.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "mail/mailbox/mailbox_reader.h"
#include "store/marks/marks.h"

namespace riddle {

struct StandingMarks {
  /// One for each message, and none that undoes. The oldest first.
  std::vector<Mark> standing;
  /// Those that have no say any more.
  std::vector<Mark> spent;
  /// Why each of the others could not be read.
  std::vector<std::string> failures;
};

StandingMarks sort_out_marks(std::span<const Mark> marks, const ParserOptions& options,
                             unsigned threads);

/// `handle` works as a MessageHandler does. Returns what went wrong with each that was left out.
std::vector<std::string> read_marks(
    std::span<const Mark> marks, unsigned threads,
    const std::function<Delivery(const Mark&, const StoredMessage&)>& handle);

}  // namespace riddle
