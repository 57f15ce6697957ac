#include "mail/byte_fields/postfix_lines.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace riddle {
namespace {

// The defaults of line_length_limit and body_checks_size_limit.
constexpr std::size_t kMaxLineBytes = 2048;
constexpr std::size_t kMaxBytesOfPart = 51'200;

constexpr auto kMimeHeaders =
    std::to_array<std::string_view>({"content-description", "content-disposition", "content-id",
                                     "content-transfer-encoding", "content-type", "mime-version"});

}  // namespace

void PostfixLines::header(HeaderReader::Block block, std::string_view written) {
  const std::string_view name = header_name_in(written);
  // Postfix closes up an old-style gap before the colon.
  const std::string header = std::string(name) + ":" + std::string(raw_value_in(written));
  const bool is_mime =
      block == HeaderReader::Block::part || std::ranges::count(kMimeHeaders, lower(name)) != 0;
  sink_.text(FieldKind::postfix_header, header);
  sink_.text(is_mime ? FieldKind::postfix_mime_header : FieldKind::postfix_other_header, header);
}

void PostfixLines::feed_line(std::string_view piece) {
  const bool ends_line = piece.ends_with('\n');
  if (ends_line) piece.remove_suffix(1);
  while (!piece.empty()) {
    if (line_.size() == kMaxLineBytes) emit_line();
    const std::string_view fitting = piece.substr(0, kMaxLineBytes - line_.size());
    line_ += fitting;
    piece.remove_prefix(fitting.size());
  }
  if (!ends_line) return;
  emit_line();
  ++bytes_of_part_;
}

void PostfixLines::emit_line() {
  if (!line_.empty() && bytes_of_part_ < kMaxBytesOfPart)
    sink_.text(FieldKind::postfix_body, line_);
  bytes_of_part_ += line_.size();
  line_.clear();
}

}  // namespace riddle
