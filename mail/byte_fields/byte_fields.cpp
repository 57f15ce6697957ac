#include "mail/byte_fields/byte_fields.h"

#include <algorithm>

namespace riddle {
namespace {

// SpamAssassin's client does not even hand it a larger message.
constexpr std::size_t kMaxFullBytes = 512 << 10;

}  // namespace

ByteFields::ByteFields(const ParseContext& context, FieldSink& sink)
    : sink_(sink),
      headers_(context.options, sink),
      body_(context.options, sink),
      postfix_(sink),
      wants_full_(sink.wants(FieldKind::sa_full)) {}

void ByteFields::header(HeaderReader::Block block, std::string_view written) {
  postfix_.header(block, written);
  headers_.emit_mime_header(written);
  if (block != HeaderReader::Block::message) return;
  headers_.add(written);
  keep_for_full(written);
  keep_for_full("\n");
}

void ByteFields::end_headers() {
  keep_for_full("\n");
  headers_.finish();
  body_.take_subject(headers_.subject());
}

void ByteFields::feed_body(std::string_view bytes, MimeSplitter& splitter) {
  keep_for_full(bytes);
  if (!sink_.wants(FieldKind::postfix_body)) return splitter.feed(bytes);
  while (!bytes.empty()) {
    const std::string_view piece =
        bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    splitter.is_in_headers() ? postfix_.begin_part() : postfix_.feed_line(piece);
    splitter.feed(piece);
    bytes.remove_prefix(piece.size());
  }
}

void ByteFields::finish() {
  body_.finish();
  if (wants_full_) sink_.text(FieldKind::sa_full, full_);
}

void ByteFields::keep_for_full(std::string_view bytes) {
  if (wants_full_) full_ += bytes.substr(0, kMaxFullBytes - full_.size());
}

}  // namespace riddle
