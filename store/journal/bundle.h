// Small copies that came together, in one file. A file for each, or a blob in the database, would
// cost more to write and to remove than all the rest of the journal. Failures throw Error.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "store/journal/copy_file.h"
#include "store/journal/format.h"

namespace riddle {

struct PlaceInBundle {
  std::size_t start = 0;
  std::size_t size = 0;
};

/// It has the id of its newest message, and is pruned with that.
class Bundle {
 public:
  void add(EntryId id, std::string_view copy);
  /// The file is not synced.
  std::unique_ptr<CopyFile> write(const JournalPaths& paths) const;
  void clear();

  EntryId id() const { return places_.rbegin()->first; }
  std::size_t size() const { return bytes_.size(); }
  const std::map<EntryId, PlaceInBundle>& places() const { return places_; }

 private:
  std::string bytes_;
  std::map<EntryId, PlaceInBundle> places_;
};

/// Nothing if the entry's copy is in no bundle.
std::optional<std::string> read_from_bundle(Database& database, const JournalPaths& paths,
                                            EntryId entry);

/// Of the entries that still have rows.
std::map<EntryId, PlaceInBundle> places_in_bundle(Database& database, EntryId bundle);

/// Blanks all that belongs to no row any more. It needs a write transaction.
void blank_removed_copies(Database& database, const JournalPaths& paths, EntryId bundle);

}  // namespace riddle
