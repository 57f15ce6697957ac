// What a mailbox has noted of a message: in its file's name, or in headers that an mbox adds.
#pragma once

#include <optional>
#include <string_view>

namespace riddle {

struct MessageFlags {
  /// Unset if the mailbox does not say.
  std::optional<bool> seen;
  /// It only waits to be expunged, or is the mailbox's own bookkeeping.
  bool deleted = false;
};

/// For `path` in a Maildir.
MessageFlags flags_in_name(std::string_view path);
MessageFlags flags_in_mbox(std::string_view message);

}  // namespace riddle
