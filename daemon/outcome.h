#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "mail/envelope.h"
#include "rules/verdict.h"

namespace riddle {

/// How a message, or one of its recipients, ended. It lasts only for the call that reports it.
struct Outcome {
  std::string_view queue_id;
  const Envelope& envelope;
  /// Set if only this recipient was refused.
  std::string_view recipient;
  /// Null if a limit or an error came first; `trouble` then says which.
  const Verdict* verdict;
  std::string_view trouble;
  /// In a dry run, the action that would have been taken.
  Action action;
  bool dry_run;
  /// The stage at which the verdict was fixed.
  Stage stage;
  std::uint64_t generation;
  /// The time spent on the message, without the waits for the MTA.
  std::chrono::nanoseconds busy;
};

}  // namespace riddle
