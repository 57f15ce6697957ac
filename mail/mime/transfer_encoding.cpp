#include "mail/mime/transfer_encoding.h"

#include "base/strings.h"
#include "mail/text/byte_loops.h"

namespace riddle {
namespace {

// Gateways pad lines with blanks, even between a soft break's `=` and its line end.
constexpr std::size_t kMaxSoftBreak = 80;

}  // namespace

void TransferDecoder::begin(Encoding encoding) {
  encoding_ = encoding;
  bit_count_ = 0;
  padded_ = false;
  escape_.clear();
}

std::string_view TransferDecoder::feed(std::string_view encoded) {
  if (encoding_ == Encoding::identity) return encoded;
  output_.clear();
  if (encoding_ == Encoding::base64) {
    feed_base64(encoded);
  } else {
    feed_quoted_printable(encoded);
  }
  return output_;
}

std::string_view TransferDecoder::finish() {
  if (bit_count_ == 6) defects_.add(Defect::bad_base64);
  // A last `=` is a soft break whose line end went to the MIME boundary.
  if (trim(escape_).size() < 2) return {};
  defects_.add(Defect::bad_quoted_printable);
  return escape_;
}

void TransferDecoder::feed_base64(std::string_view encoded) {
  output_.resize(encoded.size() + kLoopSlack);
  char* out = output_.data();
  std::uint32_t bits = bits_;
  unsigned count = bit_count_;
  for (std::size_t at = 0; at < encoded.size(); ++at) {
    if (count == 0 && !padded_) {
      const std::size_t used = fastest_loops().decode_base64(encoded.substr(at), out);
      out += used / 4 * 3;
      at += used;
      if (at == encoded.size()) break;
    }
    const char c = encoded[at];
    const std::uint8_t value = base64_value(c);
    if (value != kNotBase64) {
      if (padded_) defects_.add(Defect::bad_base64);
      bits = bits << 6 | value;
      count += 6;
      if (count >= 8) {
        count -= 8;
        *out++ = static_cast<char>(bits >> count);
      }
    } else if (c == '=') {
      // Padding ends a run, not the content: clients show what follows it.
      count = 0;
      padded_ = true;
    } else if (!is_space(c)) {
      defects_.add(Defect::bad_base64);
    }
  }
  bits_ = bits;
  bit_count_ = count;
  output_.resize(out - output_.data());
}

void TransferDecoder::feed_quoted_printable(std::string_view encoded) {
  while (!encoded.empty()) {
    if (!escape_.empty()) {
      if (continue_escape(encoded.front())) encoded.remove_prefix(1);
      continue;
    }
    const std::size_t equals = encoded.find('=');
    output_ += encoded.substr(0, equals);
    if (equals == std::string_view::npos) return;
    encoded.remove_prefix(equals + 1);
    if (encoded.starts_with('\n')) {
      encoded.remove_prefix(1);
    } else if (encoded.size() >= 2 && hex_value(encoded[0]) >= 0 && hex_value(encoded[1]) >= 0) {
      output_ += static_cast<char>(hex_value(encoded[0]) * 16 + hex_value(encoded[1]));
      encoded.remove_prefix(2);
    } else {
      escape_ = '=';
    }
  }
}

// False if `c` shows that this was no escape; what was held is then plain text.
bool TransferDecoder::continue_escape(char c) {
  const bool has_digit = hex_value(escape_.back()) >= 0;
  if (has_digit && hex_value(c) >= 0) {
    output_ += static_cast<char>(hex_value(escape_.back()) * 16 + hex_value(c));
    escape_.clear();
  } else if (!has_digit && c == '\n') {
    escape_.clear();
  } else if ((escape_.size() == 1 && hex_value(c) >= 0) ||
             (!has_digit && is_blank(c) && escape_.size() < kMaxSoftBreak)) {
    escape_ += c;
  } else {
    defects_.add(Defect::bad_quoted_printable);
    output_ += escape_;
    escape_.clear();
    return false;
  }
  return true;
}

}  // namespace riddle
