// Finds what a mail client would make clickable in plain text.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace riddle {

/// A link starts with a scheme and `//`, with `www.`, or with a host that a `/` follows. The links
/// do not depend on how the text is cut into pieces.
class LinkFinder {
 public:
  explicit LinkFinder(std::function<void(std::string_view)> found) : found_(std::move(found)) {}

  /// Takes valid UTF-8 with whole characters, and less than `kMaxLinkBytes` at a time.
  void feed(std::string_view text);
  void finish();

 private:
  void search(std::string_view text) const;

  std::function<void(std::string_view)> found_;
  /// What has come since the last character that no link can hold.
  std::string held_;
};

}  // namespace riddle
