#include "store/marks/marks.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <random>
#include <ranges>

#include "base/strings.h"
#include "mail/mailbox/input.h"
#include "rules/rule.h"

namespace riddle {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxMarkMegabytes = 64;
// Of the marks that are not an admin's, the oldest give way.
constexpr std::size_t kMaxUsersMarks = 20'000;
constexpr std::size_t kMaxUsersBytes = std::size_t{2} << 30;

// The path unit looks for this ending.
constexpr std::string_view kSpooled = ".mark";
constexpr std::array kMarkLabels{kHam, kSpam, kUndo};

std::string folder_of_marks(const Settings& settings) { return settings.state + "/marks"; }

std::vector<fs::path> files_in(const std::string& folder, std::string_view ending) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (const auto& file : fs::directory_iterator(folder, error)) {
    if (file.path().native().ends_with(ending) && !file.path().filename().native().starts_with('.'))
      paths.push_back(file.path());
  }
  if (error && !is_missing(folder)) fail_system(folder, "cannot read", error);
  std::ranges::sort(paths);
  return paths;
}

// `ID.LABEL.admin.eml`, or `user` in place of `admin`.
std::vector<Mark> kept_marks(const Settings& settings) {
  std::vector<Mark> marks;
  for (const fs::path& path : files_in(folder_of_marks(settings), ".eml")) {
    const std::string name = path.filename();
    const std::vector<std::string_view> parts = split(name, '.');
    const std::optional<EntryId> id = parse_id(parts.front());
    if (id && parts.size() == 4 && std::ranges::count(kMarkLabels, parts[1]) != 0)
      marks.push_back({*id, std::string(parts[1]), parts[2] == "admin", {path, true}});
  }
  return marks;
}

// The usual spool may have marks from before another was set, and the path unit watches it still.
std::vector<fs::path> files_in_spools(const Settings& settings) {
  std::vector<fs::path> paths = files_in(settings.retrain.spool, kSpooled);
  std::error_code ignored;
  if (const std::string usual = usual_spool(settings);
      !fs::equivalent(usual, settings.retrain.spool, ignored))
    std::ranges::copy(files_in(usual, kSpooled), std::back_inserter(paths));
  return paths;
}

// Nobody can set the time at which a file was last changed in any way.
std::vector<std::pair<EntryId, fs::path>> spooled_files(const Settings& settings) {
  std::vector<std::pair<EntryId, fs::path>> files;
  for (fs::path& path : files_in_spools(settings)) {
    if (struct stat about{}; ::lstat(path.c_str(), &about) == 0)
      files.emplace_back(about.st_ctim.tv_sec * kIdsPerSecond + about.st_ctim.tv_nsec / 1000,
                         std::move(path));
  }
  std::ranges::sort(files);
  return files;
}

struct Spooled {
  std::string label;
  uid_t owner;
  std::string message;
};

// Whoever wrote it may be hostile, and this process may be able to read any file.
Spooled read_spooled(const fs::path& path) {
  const std::string dotted = path.stem().extension();
  const std::string label = dotted.empty() ? "" : dotted.substr(1);
  if (std::ranges::count(kMarkLabels, label) == 0) fail_at(path.native(), "its name has no label");
  const Descriptor file(
      ::open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat about{};
  if (file.get() < 0 || ::fstat(file.get(), &about) != 0) fail_errno(path.native(), "cannot read");
  if (!S_ISREG(about.st_mode) || about.st_nlink != 1)
    fail_at(path.native(), "this is not a regular file with one name");
  if (about.st_size > static_cast<off_t>(kMaxMarkMegabytes << 20))
    fail_at(path.native(), "larger than the limit of {} MB", kMaxMarkMegabytes);
  const std::string message = read_all(file.get(), path.native(), kMaxMarkMegabytes);
  if (!looks_like_mail(message)) fail_at(path.native(), "this is not mail");
  // Behind this header, it cannot pass for an archive or an mbox.
  return {label, about.st_uid, fmt::format("X-Riddle-Mark: {}\n{}", label, message)};
}

// A folder of somebody else's cannot be emptied.
void clear_from_spool(const fs::path& path) {
  std::error_code error;
  if (!fs::remove(path, error) && error)
    fs::rename(path, path.parent_path() / fmt::format("{}.refused", id_text(id_for_now())), error);
  if (error) fail_system(path.native(), "cannot remove it from the spool", error);
}

// `keep` is given each mark with its place and its content. It is not called for what is no mark.
Marks read_spool(const Settings& settings, bool empties,
                 const std::function<void(Mark&, const std::string&)>& keep) {
  Marks marks{kept_marks(settings)};
  struct stat state{};
  ::stat(settings.state.c_str(), &state);
  std::size_t users_bytes = 0;
  for (const auto& [time, path] : spooled_files(settings)) {
    std::optional<Spooled> spooled;
    try {
      if (users_bytes > kMaxUsersBytes) break;
      spooled = read_spooled(path);
    } catch (const Error& error) {
      marks.warnings.push_back(fmt::format("{}; it is no mark", error.what()));
    }
    if (spooled) {
      Mark mark{std::max(time, marks.all.empty() ? 0 : marks.all.back().id + 1), spooled->label,
                spooled->owner == 0 || spooled->owner == state.st_uid};
      mark.file = {fmt::format("{}/{}.{}.{}.eml", folder_of_marks(settings), id_text(mark.id),
                               mark.label, mark.is_admins ? "admin" : "user"),
                   true};
      keep(mark, spooled->message);
      users_bytes += mark.is_admins ? 0 : spooled->message.size();
      marks.all.push_back(std::move(mark));
    }
    if (empties) clear_from_spool(path);
  }
  return marks;
}

void bound_users_marks(const StateLock& lock, Marks& marks) {
  std::size_t count = 0;
  std::size_t bytes = 0;
  std::vector<Mark> kept;
  for (const Mark& mark : std::views::reverse(marks.all)) {
    std::error_code ignored;
    if (!mark.is_admins) bytes += fs::file_size(mark.file.name, ignored);
    if (!mark.is_admins && (++count > kMaxUsersMarks || bytes > kMaxUsersBytes)) {
      remove_mark(lock, mark);
    } else {
      kept.push_back(mark);
    }
  }
  if (kept.size() < marks.all.size()) {
    marks.warnings.push_back(
        fmt::format("users' marks are past the limit of {} or {} GB; the oldest {} no longer hold",
                    kMaxUsersMarks, kMaxUsersBytes >> 30, marks.all.size() - kept.size()));
  }
  marks.all.assign(kept.rbegin(), kept.rend());
}

}  // namespace

std::string message_of(const Mark& mark) {
  const std::string kept = read_all(mark.file.open().get(), mark.file.name, kMaxMarkMegabytes + 1);
  return kept.substr(kept.find('\n') + 1);
}

void add_to_spool(const Settings& settings, std::string_view label, std::string_view message) {
  const std::string& spool = settings.retrain.spool;
  if (message.size() > kMaxMarkMegabytes << 20)
    fail("a marked message may have {} MB", kMaxMarkMegabytes);
  if (is_missing(spool)) make_private_folder(spool);
  // Marks of one instant keep their order. The group must read it: that is how retraining can.
  const std::string name =
      fmt::format("{}-{:08x}.{}{}", id_text(id_for_now()), std::random_device()(), label, kSpooled);
  replace_file(spool + "/" + name, message, 0640);
}

Marks take_in_marks(const StateLock& lock, const Settings& settings) {
  Marks marks = read_spool(settings, true, [&](const Mark& mark, const std::string& message) {
    make_secret_folder(folder_of_marks(settings));
    replace_file(mark.file.name, message, 0600);
  });
  bound_users_marks(lock, marks);
  return marks;
}

Marks look_at_marks(const Settings& settings) {
  return read_spool(settings, false, [](Mark& mark, const std::string& message) {
    mark.file.stream = std::make_shared<Descriptor>(memory_file(message));
    mark.file.rewind = true;
  });
}

void remove_mark(const StateLock& /*lock*/, const Mark& mark) { ::unlink(mark.file.name.c_str()); }

std::vector<EntryId> waiting_marks(const Settings& settings) {
  std::vector<EntryId> times;
  for (const auto& [time, path] : spooled_files(settings)) times.push_back(time);
  return times;
}

std::size_t erase_marks(const Settings& settings,
                        const std::function<bool(std::string_view message)>& is_meant) {
  std::size_t count = 0;
  for (const auto& [time, path] : spooled_files(settings)) {
    try {
      if (!is_meant(read_spooled(path).message)) continue;
    } catch (const Error&) {
      // The next retraining removes it.
      continue;
    }
    clear_from_spool(path);
    ++count;
  }
  for (const Mark& mark : kept_marks(settings)) {
    if (!is_meant(message_of(mark))) continue;
    if (::unlink(mark.file.name.c_str()) != 0) fail_errno(mark.file.name, "cannot remove");
    ++count;
  }
  return count;
}

}  // namespace riddle
