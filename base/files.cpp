#include "base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/interruption.h"
#include "base/strings.h"

namespace riddle {
namespace {

namespace fs = std::filesystem;

// A symbolic link stays a link: the file that it names is the one replaced.
fs::path resolve(const std::string& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) fail_system(path, "cannot write", error);
  return target;
}

std::string draft_prefix(const fs::path& target) {
  return "." + target.filename().native() + ".draft-";
}

void copy_ownership(const fs::path& old_file, int descriptor, mode_t new_mode) {
  struct stat old{};
  const bool exists = ::stat(old_file.c_str(), &old) == 0;
  // Only root may give a file away, but anyone may keep a group that they are in.
  if (exists && ::fchown(descriptor, old.st_uid, old.st_gid) != 0) {
    std::ignore = ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid);
  }
  if (::fchmod(descriptor, exists ? old.st_mode & 0777 : new_mode) != 0) {
    fail_errno(old_file.native(), "cannot set the mode");
  }
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Descriptor open_for_reading(const std::string& path) {
  // A pipe or a device could keep a job waiting for ever.
  const bool must_not_wait = Interruptible::is_on();
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | (must_not_wait ? O_NONBLOCK : 0)));
  if (file.get() < 0) fail_errno(path, "cannot read");
  if (struct stat about{};
      must_not_wait && ::fstat(file.get(), &about) == 0 && !S_ISREG(about.st_mode)) {
    fail_at(path, "this is not a regular file");
  }
  return file;
}

std::size_t read_some(int descriptor, char* buffer, std::size_t size, std::string_view path) {
  const ssize_t count = TEMP_FAILURE_RETRY(::read(descriptor, buffer, size));
  if (count < 0) fail_errno(path, "cannot read");
  return count;
}

void write_all(int descriptor, std::string_view bytes, std::string_view path) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) fail_errno(path, "cannot write");
    bytes.remove_prefix(count);
  }
}

std::string read_all(int descriptor, std::string_view path, std::size_t max_megabytes) {
  std::string text;
  if (struct stat about{}; ::fstat(descriptor, &about) == 0)
    text.reserve(std::min<std::size_t>(about.st_size, max_megabytes << 20));
  std::array<char, 1 << 16> block;  // NOLINT(*-member-init): filled before it is read.
  while (const std::size_t count = read_some(descriptor, block.data(), block.size(), path)) {
    text.append(block.data(), count);
    if (text.size() > max_megabytes << 20) {
      fail_at(path, "larger than the limit of {} MB; split it", max_megabytes);
    }
  }
  return text;
}

Descriptor memory_file(std::string_view content) {
  Descriptor file(::memfd_create("riddle", MFD_CLOEXEC));
  if (file.get() < 0) fail_errno("", "cannot make a file in memory");
  write_all(file.get(), content, "a file in memory");
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::string read_file(const std::string& path, std::size_t max_megabytes) {
  return read_all(open_for_reading(path).get(), path, max_megabytes);
}

std::string with_plain_line_ends(std::string text) {
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);

  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r') {
      text[kept++] = text[i];
    } else if (text[i + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
  return text;
}

std::string read_text_file(const std::string& path, std::size_t max_megabytes) {
  std::string text = with_plain_line_ends(read_file(path, max_megabytes));
  const std::string_view good(text.data(), std::min(utf8_prefix(text), text.find('\0')));
  if (good.size() < text.size()) {
    const auto line = static_cast<std::uint32_t>(std::ranges::count(good, '\n') + 1);
    const auto column =
        static_cast<std::uint32_t>(count_characters(good.substr(good.rfind('\n') + 1)) + 1);
    throw Error(Fault{path, {line, column}, "this is not UTF-8 text; save the file as UTF-8"});
  }
  return text;
}

void require_replaceable(const std::string& path) {
  const fs::path target = resolve(path);
  std::error_code ignored;
  if (fs::exists(target, ignored) && !fs::is_regular_file(target, ignored)) {
    fail_at(path, "cannot write: it is not a regular file");
  }
  if (::faccessat(AT_FDCWD, target.parent_path().c_str(), W_OK | X_OK, AT_EACCESS) != 0) {
    fail_errno(path, "cannot write");
  }
}

void replace_file(const std::string& path, std::string_view content, mode_t mode) {
  require_replaceable(path);
  const fs::path target = resolve(path);
  std::string draft = target.parent_path() / (draft_prefix(target) + "XXXXXX");
  const Descriptor file(::mkostemp(draft.data(), O_CLOEXEC));
  if (file.get() < 0) fail_errno(path, "cannot write");
  try {
    copy_ownership(target, file.get(), mode);
    write_all(file.get(), content, path);
    if (::fsync(file.get()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) {
      fail_errno(path, "cannot write");
    }
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
  const Descriptor folder(::open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  ::fsync(folder.get());
}

void remove_drafts_of(const std::string& path) {
  const fs::path target = resolve(path);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(target.parent_path(), ignored)) {
    const fs::path& other = entry.path();
    if (other.filename().native().starts_with(draft_prefix(target))) fs::remove(other, ignored);
  }
}

void make_private_folder(const std::string& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) ::chmod(path.c_str(), S_ISGID | 0750);
  if (error) fail_system(path, "cannot make the folder", error);
}

void make_secret_folder(const std::string& path) {
  if (::mkdir(path.c_str(), 0700) == 0) {
    sync_folder(beside(path, "."));
  } else if (errno != EEXIST) {
    fail_errno(path, "cannot make the folder");
  }
}

void sync_folder(const std::string& path) {
  const Descriptor folder(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (::fsync(folder.get()) != 0) fail_errno(path, "cannot write");
}

bool is_missing(const std::string& path) {
  struct stat file{};
  return ::stat(path.c_str(), &file) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

bool is_same_place(const std::string& a, const std::string& b) {
  const auto place = [](const std::string& path) {
    std::error_code error;
    const fs::path whole = fs::absolute(path, error);
    const fs::path resolved = fs::weakly_canonical(whole, error);
    return error ? whole.lexically_normal() : resolved;
  };
  return place(a) == place(b);
}

std::time_t written_at(const std::string& path) {
  struct stat file{};
  if (::stat(path.c_str(), &file) != 0) fail_errno(path, "cannot read");
  return file.st_mtime;
}

std::string beside(const std::string& file, const std::string& path) {
  return fs::path(file).parent_path() / path;
}

}  // namespace riddle
