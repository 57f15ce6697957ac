// Reads the messages of mailboxes on several threads, with results in a fixed order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "mail/mailbox/flags.h"
#include "mail/mailbox/mailbox.h"

namespace riddle {

struct StoredMessage {
  /// The file, and after a colon the message's number if the file is an mbox of several.
  std::string source;
  /// The index of its mailbox.
  std::size_t mailbox = 0;
  const MailFile* file = nullptr;
  MessageFlags flags;
  std::string bytes;
};

struct ReadReport {
  std::size_t messages = 0;
  /// Names of files that hold no mail.
  std::vector<std::string> not_mail;
  /// What went wrong with each file or message that could not be read, its name first.
  std::vector<std::string> failures;
  /// The messages of an mbox that may each be several.
  std::vector<std::string> maybe_merged;
  /// How many were passed over for their flags.
  std::size_t deleted = 0;
};

/// Runs on any thread. What it returns runs alone, in the order of the messages, and may still use
/// the message except for its bytes.
using MessageHandler = std::function<Delivery(const StoredMessage&)>;

/// With `headers`, a message in a file of its own may be cut short after 64 KB.
enum class Extent : std::uint8_t { whole, headers };

/// A message on which `handle` throws LimitExceeded is reported as a failure.
/// Throws Error if a mailbox turns out to hold no message that can be read.
ReadReport read_mailboxes(std::span<const Mailbox> mailboxes, unsigned threads,
                          const MessageHandler& handle, Extent extent = Extent::whole);

}  // namespace riddle
