// Links: finding them in text, and reading their host as a browser would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace riddle {

/// A longer link is cut to this many bytes.
constexpr std::size_t kMaxUrlLength = 8192;

/// The host of an http, https, ftp, `//` or `www.` link; empty for anything else.
std::string host_of(std::string_view url);

/// Finds what a mail client would make clickable in plain text, fed in any pieces.
class UrlFinder {
 public:
  explicit UrlFinder(std::function<void(std::string_view)> found) : found_(std::move(found)) {}

  void feed(std::string_view text);
  void finish();

 private:
  std::size_t find_start(std::string_view text);
  std::size_t collect(std::string_view text);

  std::function<void(std::string_view)> found_;
  /// The last eight bytes seen, the newest lowest.
  std::uint64_t recent_ = 0;
  std::string url_;
};

}  // namespace riddle
