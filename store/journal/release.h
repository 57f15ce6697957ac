// Hands a kept copy to the MTA, for the recipients who did not get it, once.
#pragma once

#include <string>
#include <vector>

#include "store/journal/format.h"

namespace riddle {

struct ReleaseRequest {
  EntryId id = 0;
  /// Empty for all who did not get it.
  std::vector<std::string> recipients;
  /// Also to those for whom an earlier release began, and may or may not have ended. If that
  /// leaves nobody, then again to those who were sent it.
  bool is_forced = false;
};

/// Whether its recipients did not get the message.
bool can_be_released(const JournalEntry& entry, const GivenVerdict& verdict);

/// Returns the addresses that it went to. It waits for any other release of the message. Throws
/// Error, which says why if there is nobody to send it to.
std::vector<std::string> release(Database& database, const Settings& settings,
                                 const ReleaseRequest& request);

}  // namespace riddle
