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
#include "base/strings.h"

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

// It has the whole key, since the file's name has only a hash.
std::string cache_entry(std::string_view key, std::string_view result) {
  return fmt::format("{} {}\n{}{}", checksum_of(result), key.size(), key, result);
}

std::optional<std::string> read_cached(const fs::path& path, std::string_view key) try {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (struct stat about{}; ::fstat(file.get(), &about) != 0 || !is_only_ours(about))
    return std::nullopt;
  const std::string entry = read_all(file.get(), path.native(), kMaxCachedMegabytes);
  std::string result = entry.substr(std::min(entry.find('\n') + 1 + key.size(), entry.size()));
  if (entry != cache_entry(key, result)) return std::nullopt;
  ::futimens(file.get(), nullptr);
  return result;
} catch (const Error&) {
  return std::nullopt;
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

void write_cached(const fs::path& path, std::string_view entry) try {
  // A file that is replaced would keep its owner, and a link would be followed.
  ::unlink(path.c_str());
  replace_file(path, entry, 0600);
  drop_least_recently_used(path.parent_path());
} catch (const Error&) {
  return;
}

}  // namespace

std::string cached(std::string_view key, std::chrono::milliseconds slow,
                   const std::function<std::string()>& compute) {
  const fs::path folder = cache_folder();
  if (folder.empty() || !make_own_folder(folder)) return compute();
  const fs::path path = folder / fmt::format("{:016x}", hash_of(key));
  if (std::optional<std::string> result = read_cached(path, key)) return std::move(*result);
  const auto start = std::chrono::steady_clock::now();
  std::string result = compute();
  if (std::chrono::steady_clock::now() - start >= slow)
    write_cached(path, cache_entry(key, result));
  return result;
}

}  // namespace riddle
