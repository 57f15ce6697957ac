#include "base/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"

namespace riddle {
namespace {

namespace fs = std::filesystem;

// Empty if the environment names none.
fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("XDG_CACHE_HOME", "riddle"), std::pair("HOME", ".cache/riddle")}) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
    const char* value = std::getenv(variable);
    if (value != nullptr && *value == '/') return fs::path(value) / below;
  }
  return {};
}

// A result is trusted like the program itself, and sudo may leave HOME as it was.
bool is_only_ours(const struct stat& about) {
  return about.st_uid == ::geteuid() && (about.st_mode & S_IWOTH) == 0;
}

bool make_own_folder(const fs::path& path) {
  if (is_missing(path) && make_own_folder(path.parent_path())) ::mkdir(path.c_str(), 0700);
  struct stat about{};
  return ::stat(path.c_str(), &about) == 0 && is_only_ours(about);
}

void drop_least_recently_used(const fs::path& folder) {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const auto& entry : fs::directory_iterator(folder, ignored))
    files.emplace_back(entry.last_write_time(ignored), entry.path());
  std::ranges::sort(files, std::greater());
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (const auto& [used, path] : files) {
    if (const std::size_t size = fs::file_size(path, ignored); !ignored) bytes += size;
    if (++count > kMaxCachedResults || bytes > kMaxCachedMegabytes << 20) fs::remove(path, ignored);
  }
}

}  // namespace

CacheEntry::CacheEntry(std::string_view key, std::string_view version) {
  const fs::path folder = cache_folder();
  if (folder.empty() || !make_own_folder(folder)) return;
  path_ = folder / fmt::format("{:016x}", hash_of(key));
  heading_ = fmt::format("{} {}\n{}{}", key.size(), version.size(), key, version);
}

CacheEntry CacheEntry::of_this_program(std::string_view key, std::string_view version) {
  struct stat program{};
  if (::stat("/proc/self/exe", &program) != 0) return {};
  return CacheEntry(key, fmt::format("{} {}.{} {}", program.st_ino, program.st_ctim.tv_sec,
                                     program.st_ctim.tv_nsec, version));
}

// A file has the result, its checksum and the heading, in that order.
std::optional<std::string> CacheEntry::read() const try {
  const Descriptor file(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (struct stat about{}; ::fstat(file.get(), &about) != 0 || !is_only_ours(about))
    return std::nullopt;
  std::string content = read_all(file.get(), path_, kMaxCachedMegabytes);
  const std::size_t rest = checksum_of("").size() + heading_.size();
  const std::string_view result(content.data(), content.size() - std::min(rest, content.size()));
  if (content.substr(result.size()) != checksum_of(result) + heading_) return std::nullopt;
  ::futimens(file.get(), nullptr);
  content.resize(result.size());
  return content;
} catch (const Error&) {
  return std::nullopt;
}

void CacheEntry::write(std::string_view result) const try {
  if (path_.empty()) return;
  // A file that is replaced would keep its owner, and a link would be followed.
  remove();
  replace_file(path_, fmt::format("{}{}{}", result, checksum_of(result), heading_), 0600);
  drop_least_recently_used(fs::path(path_).parent_path());
} catch (const Error&) {
  return;
}

void CacheEntry::remove() const { ::unlink(path_.c_str()); }

std::string CacheEntry::read_or(const std::function<std::string()>& compute,
                                std::chrono::milliseconds slow) const {
  if (std::optional<std::string> result = read()) return std::move(*result);
  const auto start = std::chrono::steady_clock::now();
  std::string result = compute();
  if (std::chrono::steady_clock::now() - start >= slow) write(result);
  return result;
}

}  // namespace riddle
