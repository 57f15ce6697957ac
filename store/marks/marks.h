// Marks: messages with the label that somebody has given them by hand. They wait in a spool, which
// others may write to, until a retraining moves them into the state folder. Failures throw Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "mail/mailbox/mailbox.h"
#include "store/journal/entry.h"
#include "store/state_lock.h"

namespace riddle {

/// In place of a label, it takes back the message's mark.
constexpr std::string_view kUndo = "undo";

struct Mark {
  /// The time at which it came into the spool.
  EntryId id = 0;
  /// `ham`, `spam` or `undo`.
  std::string label;
  /// Whether root or the owner of the state folder made it.
  bool is_admins = false;
  MailFile file;
  /// Equal for copies of a message. The learner fills it in.
  std::uint64_t identity = 0;
};

std::string message_of(const Mark& mark);

/// Whether a retraining here would take marks.
inline bool takes_marks(const Settings& settings) {
  return !settings.retrain.output.empty() && !is_fleet_node(settings);
}

/// Needs no right but that to write to the spool.
void add_to_spool(const Settings& settings, std::string_view label, std::string_view message);

struct Marks {
  /// The oldest first.
  std::vector<Mark> all;
  /// What was wrong with each thing in the spool that is no mark, and what had to make room.
  std::vector<std::string> warnings;
};

/// Empties the spool, and returns all the marks that are kept.
Marks take_in_marks(const StateLock& lock, const Settings& settings);
/// What that would return. Nothing is written.
Marks look_at_marks(const Settings& settings);
void remove_mark(const StateLock& lock, const Mark& mark);

/// When each came into the spool, the oldest first.
std::vector<EntryId> waiting_marks(const Settings& settings);

/// From the spool too. Returns how many.
std::size_t erase_marks(const Settings& settings,
                        const std::function<bool(std::string_view message)>& is_meant);

}  // namespace riddle
