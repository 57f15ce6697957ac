// Results that are slow to compute, kept between runs in `riddle` under the user's XDG cache
// folder.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace riddle {

/// Past either, those that were used longest ago go.
constexpr std::size_t kMaxCachedResults = 1000;
constexpr std::size_t kMaxCachedMegabytes = 128;

/// What `compute` gives, which must depend on nothing but `key`. It is kept if it took `slow` or
/// longer. A cache that is missing, damaged, full or another user's only costs time. Takes no lock.
std::string cached(std::string_view key, std::chrono::milliseconds slow,
                   const std::function<std::string()>& compute);

}  // namespace riddle
