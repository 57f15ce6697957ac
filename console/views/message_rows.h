// Entries of the journal as the rows of a list, and what became of each recipient.
#pragma once

#include <span>

#include "console/http/templates.h"
#include "store/journal/format.h"

namespace riddle::web {

/// For `message_rows.html`. Those that are gone are left out.
View message_rows(Database& journal, std::span<const EntryId> ids);

/// One of those rows.
View message_row(const JournalEntry& entry);

/// A row for each recipient.
View recipient_rows(const JournalEntry& entry);

}  // namespace riddle::web
