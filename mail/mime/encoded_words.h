// Header text to UTF-8: RFC 2047 encoded words, and raw bytes in the default charset.
#pragma once

#include <string>
#include <string_view>

#include "mail/mime/transfer_encoding.h"
#include "mail/text/charset.h"

namespace riddle {

class HeaderDecoder {
 public:
  /// Both arguments must outlive the decoder.
  HeaderDecoder(const std::string& default_charset, Defects& defects)
      : charset_(default_charset, defects), transfer_(defects) {}

  /// Decodes an unfolded value. Like a mail client, it takes encoded words wherever they stand.
  std::string decode(std::string_view value);

  /// Converts bytes in which encoded words have no meaning. No label means the default charset.
  std::string convert(std::string_view bytes, std::string_view label = {});

 private:
  CharsetDecoder charset_;
  TransferDecoder transfer_;
};

}  // namespace riddle
