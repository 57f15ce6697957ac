// An entry of the journal, as text and as JSON.
#pragma once

#include <string>

#include "cli/output/json.h"
#include "store/journal/entry.h"

namespace riddle {

/// Of a vote, only the strongest rules of each side, unless `all_rules` is set.
std::string entry_text(const JournalEntry& entry, bool all_rules);
Json entry_json(const JournalEntry& entry);

}  // namespace riddle
