// A message as plain text, with what the rules matched marked in its place. Its HTML is never
// shown.
#pragma once

#include <span>
#include <string_view>

#include "console/http/templates.h"
#include "mail/options.h"
#include "store/journal/entry.h"

namespace riddle::web {

/// For `mail_text.html`.
View mail_text(std::string_view message, const ParserOptions& options,
               std::span<const TriggeredRule> rules);

/// The same for a message of which only the journal's row is left.
View mail_text(const JournalEntry& entry, std::span<const TriggeredRule> rules);

}  // namespace riddle::web
