// Bytes in a declared charset to UTF-8, through ICU.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "mail/defect.h"

struct UConverter;

namespace riddle {

bool is_known_charset(std::string_view label);

/// Converts one text after another, each fed in any chunks. Bad bytes become U+FFFD.
class CharsetDecoder {
 public:
  /// Both arguments must outlive the decoder.
  CharsetDecoder(const std::string& default_charset, Defects& defects)
      : default_charset_(default_charset), defects_(defects) {}

  CharsetDecoder(const CharsetDecoder&) = delete;
  CharsetDecoder& operator=(const CharsetDecoder&) = delete;

  /// Starts a text. An empty or unknown label stands for the default charset. There, and in UTF-16,
  /// a byte-order mark goes first.
  void begin(std::string_view label);
  /// The whole characters so far. The result lasts until the next call, and may point into `bytes`.
  std::string_view feed(std::string_view bytes);
  std::string_view finish();
  bool inside_character() const;

  /// begin, feed and finish in one.
  std::string decode(std::string_view label, std::string_view bytes);

 private:
  struct Close {
    void operator()(UConverter* converter) const;
  };

  void use(const std::string& name);
  std::string_view read_start(bool last);
  void open();
  std::string_view convert(std::string_view bytes, bool last);

  const std::string& default_charset_;
  Defects& defects_;
  std::string name_;
  bool ascii_is_itself_ = false;
  std::unique_ptr<UConverter, Close> from_;
  std::unique_ptr<UConverter, Close> to_;
  bool fresh_ = true;
  bool awaits_mark_ = false;
  /// The first bytes, while they may be a byte-order mark.
  std::string start_;
  std::array<char16_t, 512> pivot_{};
  char16_t* pivot_read_ = pivot_.data();
  char16_t* pivot_write_ = pivot_.data();
  std::string output_;
};

/// `bytes` with whatever is not UTF-8 replaced.
std::string valid_utf8(std::string_view bytes);

}  // namespace riddle
