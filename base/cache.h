// Results that are slow to compute, kept between runs in `riddle` under the user's XDG cache
// folder.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace riddle {

/// Past either, those that were used longest ago go.
constexpr std::size_t kMaxCachedResults = 1000;
constexpr std::size_t kMaxCachedMegabytes = 128;

/// The place of one result. A cache that is missing, damaged, full or another user's only costs
/// time. Takes no lock.
class CacheEntry {
 public:
  /// The result must depend on nothing but these two. A key has room for only one version.
  explicit CacheEntry(std::string_view key, std::string_view version = {});
  /// For a result that also depends on riddle's own code, and so must not outlive an upgrade.
  static CacheEntry of_this_program(std::string_view key, std::string_view version = {});

  std::optional<std::string> read() const;
  void write(std::string_view result) const;
  /// Whatever version it has.
  void remove() const;
  /// The result, or else what `compute` gives, which is kept if it took `slow` or longer.
  std::string read_or(const std::function<std::string()>& compute,
                      std::chrono::milliseconds slow) const;

 private:
  CacheEntry() = default;

  /// Empty if there is no cache.
  std::string path_;
  /// It has the whole key, since the file's name has only a hash.
  std::string heading_;
};

}  // namespace riddle
