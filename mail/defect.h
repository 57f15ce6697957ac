// The ways in which a message can be malformed and still be read.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace riddle {

enum class Defect : std::uint8_t {
  bad_header_line,
  duplicate_header,
  bad_content_type,
  missing_boundary,
  unclosed_multipart,
  long_preamble,
  unknown_encoding,
  bad_base64,
  bad_quoted_printable,
  unknown_charset,
  bad_charset_bytes,
  nul_byte,
  unclosed_html,
  intricate_html,
  past_limit,
};

/// The values of the `defect` field, in the order of Defect.
constexpr auto kDefectNames = std::to_array<std::string_view>(
    {"bad-header-line", "duplicate-header", "bad-content-type", "missing-boundary",
     "unclosed-multipart", "long-preamble", "unknown-encoding", "bad-base64",
     "bad-quoted-printable", "unknown-charset", "bad-charset-bytes", "nul-byte", "unclosed-html",
     "intricate-html", "past-limit"});

constexpr std::string_view to_string(Defect defect) {
  return kDefectNames[static_cast<std::size_t>(defect)];
}

class Defects {
 public:
  void add(Defect defect) { found_[static_cast<std::size_t>(defect)] = true; }
  bool has(Defect defect) const { return found_[static_cast<std::size_t>(defect)]; }
  bool operator==(const Defects&) const = default;

 private:
  std::bitset<kDefectNames.size()> found_;
};

}  // namespace riddle
