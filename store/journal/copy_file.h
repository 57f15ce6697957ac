// The file of a message's copy, from its first byte until a row speaks of it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/files.h"
#include "store/journal/format.h"

namespace riddle {

/// The file goes with the object, unless it was kept. Failures throw Error.
class CopyFile {
 public:
  explicit CopyFile(const JournalPaths& paths);
  CopyFile(const CopyFile&) = delete;
  CopyFile& operator=(const CopyFile&) = delete;
  ~CopyFile();

  void append(std::string_view bytes);
  std::size_t size() const { return size_; }

  /// Closes it. If `durably`, the bytes are on the disk by then; the name is once the folder has
  /// been synced.
  void finish_as(std::string path, bool durably);
  void keep() { path_.clear(); }

 private:
  std::string path_;
  Descriptor file_;
  std::size_t size_ = 0;
};

/// Removes the files that were not finished when a daemon was killed, and any that were written
/// before `oldest` and so have outlived their rows.
void remove_stray_copies(const JournalPaths& paths, EntryId oldest, bool unfinished_too);

}  // namespace riddle
