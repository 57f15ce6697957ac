// Finding entries in the journal, and reading their copies. Failures throw Error.
#pragma once

#include <cstddef>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/journal/format.h"

namespace riddle {

/// All that is set must hold. No character has a special meaning.
struct JournalQuery {
  /// Parts of the text, in any case. `from` is looked for in From, the envelope and the login.
  std::string to;
  std::string from;
  std::string subject;
  /// Of the client's address or name.
  std::string client;
  /// The journal's own, a queue id, or a Message-ID.
  std::string id;
  /// That of the message, or of any of its recipients.
  std::string label;
  std::string action;
  bool is_held = false;
  std::optional<std::time_t> since;
  std::optional<std::time_t> until;
  /// Words that are each part of a sender, a recipient or the subject; or an id of any kind.
  std::string text;
  /// Only older ones, for the next page.
  std::optional<EntryId> before;
  bool has_copy = false;
  bool is_without_doctors_tests = false;
};

/// The newest first.
std::vector<EntryId> find_entries(Database& database, const JournalQuery& query, std::size_t limit);

/// Nothing if it is gone.
std::optional<JournalEntry> read_entry(Database& database, EntryId id);

/// The one that a user means by an id of any kind. Of several, that is the only one that is held,
/// or else the only one with a copy.
JournalEntry entry_meant(Database& database, const std::string& id);

/// In bytes; 0 if there is none.
std::size_t size_of_copy(Database& database, EntryId id);

/// With LF line ends, and under the Received header that the MTA had hidden from the milter.
std::string read_copy(Database& database, const JournalPaths& paths, const JournalEntry& entry);

/// Whether `message` was read from that entry's copy.
bool is_copy_of(std::string_view message, EntryId id);

/// The copy with the envelope in Return-Path and Delivered-To, as a mailbox would have it. If
/// it is to be marked, that is the mailbox of somebody for whom it had another label.
std::string read_as_delivered(Database& database, const JournalPaths& paths,
                              const JournalEntry& entry, std::string_view mark = {});

}  // namespace riddle
