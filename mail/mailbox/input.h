// A file of mail, compressed or not.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/files.h"

namespace riddle {

/// The largest stored message. It also bounds what a small compressed file can unpack to.
constexpr std::size_t kMaxStoredMegabytes = 256;

constexpr std::string_view kWayOutOfDovecot =
    "have doveadm copy the mail to a Maildir: see \"Other formats\" in riddle-retraining(7)";

/// Whether `head` has a header that only mail has, before its first empty line.
bool looks_like_mail(std::string_view head);

/// A window that slides over the content of a file. Failures throw Error.
class Input {
 public:
  /// `name` is what errors call the file. A byte-order mark, leading empty lines and what
  /// Apple Mail puts around a message are skipped.
  Input(Descriptor file, std::string name);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// All bytes in hand, which are at least `size` unless the file ends first. They last until the
  /// next call.
  std::string_view peek(std::size_t size);
  void skip(std::size_t size) { start_ += size; }

  /// All that is left, as one message.
  std::string take_rest();

  /// Fails if a message of this size is past the limit.
  void require_within_limit(std::size_t size) const;

 private:
  class Decompressor;

  void skip_lead_in();
  void unwrap(std::string_view head);

  Descriptor file_;
  std::string name_;
  std::unique_ptr<Decompressor> decompressor_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool ended_ = false;
  /// As in mail saved by old Macintosh programs.
  bool lines_end_in_cr_ = false;
};

}  // namespace riddle
