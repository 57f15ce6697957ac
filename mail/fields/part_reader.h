// Joins the MIME splitter to the transfer decoder and the body fields.
#pragma once

#include <memory>

#include "mail/fields/body_fields.h"
#include "mail/mime/mime_splitter.h"
#include "mail/text/line_ends.h"

namespace riddle {

/// Reads the parts that have no others in them.
class ContentListener {
 public:
  virtual ~ContentListener() = default;

  /// Returns whether it wants the content, and so the other two calls.
  virtual bool begin_part(const Part& part) = 0;
  /// Without the transfer encoding.
  virtual void feed(std::string_view bytes) = 0;
  virtual void end_part() = 0;
};

/// Undoes the transfer encoding of each part, and hands text to BodyFields. An encoded attached
/// message, which the splitter cannot see into, gets a reader of its own.
class PartReader : private MimeListener {
 public:
  PartReader(ParseContext& context, BodyFields& fields)
      : context_(context), fields_(fields), splitter_(context, *this), decoder_(context.defects) {}

  MimeSplitter& splitter() { return splitter_; }
  /// It is told of the parts too, but not of those in an encoded message.
  void show_to(ContentListener& listener) { listener_ = &listener; }

 private:
  void part(const Part& part, std::size_t depth) override;
  void begin_content(const Part& part, std::size_t depth) override;
  void content(std::string_view bytes) override;
  void end_content() override;
  void decoded(std::string_view bytes);

  ParseContext& context_;
  BodyFields& fields_;
  MimeSplitter splitter_;
  TransferDecoder decoder_;
  bool in_text_ = false;
  ContentListener* listener_ = nullptr;
  bool is_listened_to_ = false;
  std::unique_ptr<PartReader> attached_;
  LineEnds attached_line_ends_;
};

}  // namespace riddle
