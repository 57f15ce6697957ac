// The names of mail folders: as Dovecot stores them, and what they say of the mail inside.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace riddle {

/// In IMAP's modified UTF-7: `ind&AOk-sirable` for `indésirable`.
std::string as_stored_by_imap(std::string_view name);
/// The other way; `name` itself if it is not of that form.
std::string as_shown_by_imap(std::string_view name);

enum class FolderUse : std::uint8_t { other, unsorted, junk };

/// Of one level of a name, folded. Trash, drafts and sent mail are unsorted.
FolderUse use_of_folder(std::string_view name);

}  // namespace riddle
