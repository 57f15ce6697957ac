#include "mail/fields/part_reader.h"

namespace riddle {
namespace {

// Each encoded message is one more pass over its bytes, so it uses up more of the depth limit.
constexpr std::size_t kLevelsPerEncodedMessage = 10;

}  // namespace

void PartReader::part(const Part& part, std::size_t depth) { fields_.part(part, depth); }

void PartReader::begin_content(const Part& part, std::size_t depth) {
  decoder_.begin(part.encoding);
  is_listened_to_ = listener_ != nullptr && listener_->begin_part(part);
  if (part.is_message()) {
    attached_ = std::make_unique<PartReader>(context_, fields_);
    attached_->splitter_.begin_message(depth + kLevelsPerEncodedMessage);
    attached_line_ends_ = {};
  } else if (part.format != Format::other && fields_.wants_text()) {
    fields_.begin_text(part);
    in_text_ = true;
  }
}

void PartReader::content(std::string_view bytes) {
  if (in_text_ || is_listened_to_ || attached_) decoded(decoder_.feed(bytes));
}

void PartReader::end_content() {
  decoded(decoder_.finish());
  if (in_text_) fields_.end_text();
  if (is_listened_to_) listener_->end_part();
  if (attached_) attached_->splitter_.finish();
  in_text_ = is_listened_to_ = false;
  attached_.reset();
}

void PartReader::decoded(std::string_view bytes) {
  if (in_text_) fields_.text(bytes);
  if (is_listened_to_) listener_->feed(bytes);
  if (attached_) attached_->splitter_.feed(attached_line_ends_.feed(bytes));
}

}  // namespace riddle
