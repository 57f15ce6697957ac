#include "store/journal/bundle.h"

#include <unistd.h>

#include "base/error.h"
#include "base/files.h"

namespace riddle {

void Bundle::add(EntryId id, std::string_view copy) {
  places_[id] = {bytes_.size(), copy.size()};
  // A search of the file must not read two copies as one word.
  bytes_.append(copy).append(1, '\n');
}

std::unique_ptr<CopyFile> Bundle::write(const JournalPaths& paths) const {
  auto file = std::make_unique<CopyFile>(paths);
  file->append(bytes_);
  file->finish_as(paths.bundle(id()), false);
  return file;
}

void Bundle::clear() {
  bytes_.clear();
  places_.clear();
}

std::optional<std::string> read_from_bundle(Database& database, const JournalPaths& paths,
                                            EntryId entry) {
  Rows row = database.query(
      "SELECT bundle, copy_start, copy_size FROM messages WHERE id = ? AND bundle", entry);
  if (!row.next()) return std::nullopt;
  const std::string path = paths.bundle(row.integer(0));
  // With the line end that follows each.
  std::string bytes(row.integer(2) + 1, '\0');
  if (::pread(open_for_reading(path).get(), bytes.data(), bytes.size(), row.integer(1)) < 0)
    fail_errno(path, "cannot read");
  if (bytes.back() != '\n') fail_at(path, "the copy is damaged, as by a power cut");
  bytes.pop_back();
  return bytes;
}

std::map<EntryId, PlaceInBundle> places_in_bundle(Database& database, EntryId bundle) {
  std::map<EntryId, PlaceInBundle> places;
  for (Rows row = database.query("SELECT id, copy_start, copy_size FROM messages WHERE bundle = ?1 "
                                 "AND id BETWEEN (SELECT first FROM bundles WHERE id = ?1) AND ?1",
                                 bundle);
       row.next();) {
    places[row.integer(0)] = {static_cast<std::size_t>(row.integer(1)),
                              static_cast<std::size_t>(row.integer(2))};
  }
  return places;
}

void blank_removed_copies(Database& database, const JournalPaths& paths, EntryId bundle) {
  const std::string path = paths.bundle(bundle);
  const auto places = places_in_bundle(database, bundle);
  if (places.empty() || is_missing(path)) {
    database.run("DELETE FROM bundles WHERE id = ?", bundle);
    if (::unlink(path.c_str()) != 0 && !is_missing(path)) fail_errno(path, "cannot remove");
    return;
  }
  const std::string old = read_file(path, kMaxCopyMegabytes);
  std::string blanked(old.size(), '\n');
  for (const auto& [id, place] : places) {
    if (place.start < old.size()) old.copy(&blanked[place.start], place.size, place.start);
  }
  replace_file(path, blanked, kJournalFileMode);
}

}  // namespace riddle
