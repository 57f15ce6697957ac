// Removes from the journal all that names an address.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "store/journal/format.h"

namespace riddle {

/// Finds a whole address in text: in any case, either spelling of its domain, and with any
/// extension.
class AddressFinder {
 public:
  /// Throws Error unless `address` is one.
  AddressFinder(std::string_view address, std::string delimiters);

  bool is_in(std::string_view text) const;

 private:
  bool continues_as_address(std::string_view rest) const;

  std::string local_part_;
  std::vector<std::string> domains_;
  std::string delimiters_;
};

struct Erased {
  std::size_t entries = 0;
  /// Those that are held for somebody else, and were left.
  std::vector<JournalEntry> spared;
  /// Files that were left too. Their rows are lost or not yet written, so they may be held.
  std::vector<EntryId> without_row;
};

/// With `held_too`, nothing is spared. Throws Error.
Erased erase_from_journal(Database& database, const JournalPaths& paths,
                          const AddressFinder& address, bool held_too);

}  // namespace riddle
