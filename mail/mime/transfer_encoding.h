// Base64 and quoted-printable, as forgiving as a mail client.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "mail/defect.h"

namespace riddle {

enum class Encoding : std::uint8_t { identity, base64, quoted_printable };

/// Decodes one content after another, each fed in any chunks with LF line ends.
class TransferDecoder {
 public:
  explicit TransferDecoder(Defects& defects) : defects_(defects) {}

  void begin(Encoding encoding);
  /// The result lasts until the next call, and may point into `encoded`.
  std::string_view feed(std::string_view encoded);
  std::string_view finish();

 private:
  void feed_base64(std::string_view encoded);
  void feed_quoted_printable(std::string_view encoded);
  bool continue_escape(char c);

  Defects& defects_;
  Encoding encoding_ = Encoding::identity;
  std::string output_;
  std::uint32_t bits_ = 0;
  unsigned bit_count_ = 0;
  bool padded_ = false;
  /// An unfinished `=` sequence.
  std::string escape_;
};

}  // namespace riddle
