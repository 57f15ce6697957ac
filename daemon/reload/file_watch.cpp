#include "daemon/reload/file_watch.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <optional>

#include "base/error.h"

namespace riddle {
namespace {

// A writer that has been silent for this long without closing the file is taken to be done.
constexpr std::chrono::seconds kMaxPause{30};

std::chrono::system_clock::time_point to_time(const timespec& time) {
  return std::chrono::system_clock::from_time_t(time.tv_sec) +
         std::chrono::nanoseconds(time.tv_nsec);
}

bool was_written_lately(const std::string& path) {
  struct stat file{};
  if (::stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return false;
  const auto age = std::chrono::system_clock::now() - to_time(file.st_mtim);
  return age > -kMaxPause && age < kMaxPause;
}

// The kernel gives no read lease on such a file. Nothing if it will not say.
std::optional<bool> is_open_for_writing(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  // A writer who comes meanwhile is announced by a signal, and this one is ignored.
  ::fcntl(file.get(), F_SETSIG, SIGURG);
  if (::fcntl(file.get(), F_SETLEASE, F_RDLCK) == 0) return false;
  return errno == EAGAIN ? std::optional(true) : std::nullopt;
}

}  // namespace

FileWatch::FileWatch(NameTest matters)
    : matters_(matters), inotify_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (inotify_.get() < 0) fail_errno("inotify", "cannot watch the rule files");
}

void FileWatch::watch(const std::vector<std::string>& paths) {
  paths_ = {paths.begin(), paths.end()};
  std::erase_if(last_writes_, [&](const auto& entry) {
    const std::string& path = entry.first;
    return !paths_.contains(path) && !paths_.contains(path.substr(0, path.rfind('/') + 1));
  });
  watch_folders();
}

bool FileWatch::watches_all(const std::vector<std::string>& paths) const {
  return std::ranges::all_of(paths, [&](const std::string& path) { return paths_.contains(path); });
}

std::vector<std::string> FileWatch::watch_folders() {
  read_events();
  std::set<int> unused;
  const auto before = std::exchange(names_, {});
  for (const auto& [name, path] : before) unused.insert(name.first);
  std::vector<std::string> moved;
  for (const std::string& path : paths_) {
    std::error_code ignored;
    auto target =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    if (path.ends_with('/')) target /= "";
    const int folder =
        ::inotify_add_watch(inotify_.get(), target.parent_path().c_str(),
                            IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_ATTRIB |
                                IN_DELETE | IN_EXCL_UNLINK);
    if (folder >= 0) names_[{folder, target.filename()}] = path;
    if (!before.contains({folder, target.filename()})) moved.push_back(path);
    unused.erase(folder);
  }
  for (const int folder : unused) ::inotify_rm_watch(inotify_.get(), folder);
  return moved;
}

FileWatch::Snapshot FileWatch::snapshot() {
  // A link may lead to another folder by now.
  for (std::string& path : watch_folders()) {
    last_writes_.erase(path);
    unobserved_.insert(std::move(path));
  }
  Snapshot states;
  for (const std::string& path : paths_) {
    struct stat file{};
    ::stat(path.c_str(), &file);
    states[path] = {file.st_dev,           file.st_ino,
                    file.st_size,          to_time(file.st_mtim),
                    to_time(file.st_ctim), path.ends_with('/') ? changes_in_folders_ : 0};
  }
  return states;
}

void FileWatch::read_events() {
  alignas(inotify_event) std::array<char, 1 << 14> buffer{};
  for (ssize_t size = 0; (size = ::read(inotify_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      at += sizeof *event + event->len;
      if ((event->mask & IN_Q_OVERFLOW) != 0) {
        last_writes_.clear();
        ++changes_in_folders_;
      }
      if (event->len == 0) continue;
      if (const auto file = names_.find({event->wd, event->name}); file != names_.end()) {
        note_event(file->second, event->mask);
      }
      const auto folder = names_.find({event->wd, ""});
      if (folder == names_.end() || !matters_(event->name)) continue;
      note_event(folder->second + event->name, event->mask);
      ++changes_in_folders_;
    }
  }
}

void FileWatch::note_event(const std::string& path, std::uint32_t mask) {
  if ((mask & IN_MODIFY) != 0) {
    last_writes_[path] = Clock::now();
    ++writes_seen_;
  } else if ((mask & IN_ATTRIB) == 0) {
    last_writes_.erase(path);
    unobserved_.erase(path);
  }
}

std::string FileWatch::half_written() {
  snapshot();
  for (const auto& [path, time] : last_writes_) {
    if (Clock::now() - time < kMaxPause) return path;
  }
  for (const std::string& path : paths_) {
    if (was_written_lately(path) && is_open_for_writing(path).value_or(unobserved_.contains(path)))
      return path;
  }
  unobserved_.clear();
  return {};
}

std::uint64_t FileWatch::writes_seen() {
  read_events();
  return writes_seen_;
}

}  // namespace riddle
