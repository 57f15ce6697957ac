// Tells when files have changed, and whether someone is still writing one.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace riddle {

/// Changes are found by `stat`, which sees through links, renames and replaced folders. inotify
/// adds what `stat` cannot tell: that a file has been written to and not closed yet. For writes
/// from before its folder was watched, a lease tells, but only of files that the process owns.
class FileWatch {
 public:
  /// Zeros for a file that is missing.
  struct State {
    std::uint64_t device;
    std::uint64_t inode;
    std::int64_t size;
    std::chrono::system_clock::time_point written_at;
    std::chrono::system_clock::time_point changed_at;
    /// For a folder, rises with each change to a file in it.
    std::uint64_t changes_within;

    bool operator==(const State&) const = default;
  };
  using Snapshot = std::map<std::string, State>;

  /// Tells by its name whether a file in a watched folder matters.
  using NameTest = bool (*)(std::string_view);

  explicit FileWatch(NameTest matters);

  /// Replaces the set of files. A path that ends in `/` stands for the files in that folder. They
  /// may be too many for `stat`, so only inotify tells of their changes.
  void watch(const std::vector<std::string>& paths);
  bool watches_all(const std::vector<std::string>& paths) const;
  Snapshot snapshot();

  /// A file that is being written in place, or nothing.
  std::string half_written();
  /// Rises with each write in place.
  std::uint64_t writes_seen();

 private:
  using Clock = std::chrono::steady_clock;

  /// Returns the paths that now lead to another folder or name.
  std::vector<std::string> watch_folders();
  void read_events();
  void note_event(const std::string& path, std::uint32_t mask);

  NameTest matters_;
  Descriptor inotify_;
  std::set<std::string> paths_;
  /// From a folder's watch and a name in it to the path as it was given. No name stands for all.
  std::map<std::pair<int, std::string>, std::string> names_;
  std::map<std::string, Clock::time_point> last_writes_;
  /// Those whose folder is a new one, and that nobody has been seen to close since.
  std::set<std::string> unobserved_;
  std::uint64_t writes_seen_ = 0;
  std::uint64_t changes_in_folders_ = 0;
};

}  // namespace riddle
