// One form of line end, for bytes that arrive in pieces.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace riddle {

/// Turns CRLF into LF, so that a message reads the same from the wire and from a mailbox.
class LineEnds {
 public:
  /// The result lasts until the next call, and may point into `bytes`.
  std::string_view feed(std::string_view bytes) {
    if (held_ == 0 && bytes.find('\r') == std::string_view::npos) return bytes;
    output_.clear();
    while (!bytes.empty()) {
      if (bytes.front() == '\r') {
        // Like an MTA, take any run of CRs before an LF for part of the line end.
        if (++held_ == kMaxHeld) release();
        bytes.remove_prefix(1);
        continue;
      }
      if (bytes.front() == '\n') held_ = 0;
      release();
      const std::string_view run = bytes.substr(0, bytes.find('\r'));
      output_ += run;
      bytes.remove_prefix(run.size());
    }
    return output_;
  }

 private:
  static constexpr std::size_t kMaxHeld = 1000;

  void release() {
    output_.append(held_, '\r');
    held_ = 0;
  }

  std::size_t held_ = 0;
  std::string output_;
};

}  // namespace riddle
