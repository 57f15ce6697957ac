#include "mail/mime/encoded_words.h"

#include <algorithm>
#include <optional>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr auto kNone = std::string_view::npos;

struct EncodedWord {
  std::size_t begin;
  std::size_t end;
  std::string_view charset;
  Encoding encoding;
  std::string_view payload;
};

std::optional<EncodedWord> find_encoded_word(std::string_view text) {
  for (std::size_t begin = text.find("=?"); begin != kNone; begin = text.find("=?", begin + 2)) {
    const std::size_t mark = text.find('?', begin + 2);
    if (mark == kNone || mark + 2 >= text.size()) break;
    const char letter = to_lower(text[mark + 1]);
    const std::string_view charset = text.substr(begin + 2, mark - begin - 2);
    if ((letter != 'b' && letter != 'q') || text[mark + 2] != '?' || contains(charset, " ")) {
      continue;
    }
    const std::size_t close = text.find("?=", mark + 3);
    if (close == kNone) break;
    // RFC 2231 lets a language follow the charset.
    return EncodedWord{begin, close + 2, charset.substr(0, charset.find('*')),
                       letter == 'b' ? Encoding::base64 : Encoding::quoted_printable,
                       text.substr(mark + 3, close - mark - 3)};
  }
  return std::nullopt;
}

}  // namespace

std::string HeaderDecoder::decode(std::string_view value) {
  std::string text;
  std::optional<std::string_view> last_charset;
  while (const auto word = find_encoded_word(value)) {
    const std::string_view between = value.substr(0, word->begin);
    const bool adjacent = last_charset && trim(between).empty();
    // Some senders cut a character in two between words.
    if (!adjacent || !equals_ignoring_case(*last_charset, word->charset) ||
        !charset_.inside_character()) {
      text += charset_.finish();
      if (!adjacent) text += convert(between);
      charset_.begin(word->charset);
    }
    std::string payload(word->payload);
    if (word->encoding == Encoding::quoted_printable) std::ranges::replace(payload, '_', ' ');
    transfer_.begin(word->encoding);
    text += charset_.feed(transfer_.feed(payload));
    text += charset_.feed(transfer_.finish());
    last_charset = word->charset;
    value.remove_prefix(word->end);
  }
  text += charset_.finish();
  return text += convert(value);
}

std::string HeaderDecoder::convert(std::string_view bytes, std::string_view label) {
  return label.empty() && is_ascii(bytes) ? std::string(bytes) : charset_.decode(label, bytes);
}

}  // namespace riddle
