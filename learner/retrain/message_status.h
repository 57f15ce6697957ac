// What the mailbox and the headers tell of a stored message's past.
#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

#include "mail/mailbox/mailbox_reader.h"

namespace riddle {

struct MessageStatus {
  /// The time in the topmost Received header, or else in Date; but never after the file was
  /// written.
  std::time_t arrived = 0;
  /// The label in our own header, if it has one.
  std::string tagged;
  /// Whether a user has read it, if the mailbox says.
  std::optional<bool> is_seen;
};

/// Needs only the headers of the message.
MessageStatus status_of(const StoredMessage& message);

/// A date as RFC 5322 has it.
std::optional<std::time_t> parse_mail_date(std::string_view text);

}  // namespace riddle
