// Joins the MIME splitter to the transfer decoder and the body fields.
#pragma once

#include <memory>

#include "mail/fields/body_fields.h"
#include "mail/mime/mime_splitter.h"
#include "mail/text/line_ends.h"

namespace riddle {

/// Undoes the transfer encoding of each part, and hands text to BodyFields. An encoded attached
/// message, which the splitter cannot see into, gets a reader of its own.
class PartReader : private MimeListener {
 public:
  PartReader(ParseContext& context, BodyFields& fields)
      : context_(context), fields_(fields), splitter_(context, *this), decoder_(context.defects) {}

  MimeSplitter& splitter() { return splitter_; }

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
  std::unique_ptr<PartReader> attached_;
  LineEnds attached_line_ends_;
};

}  // namespace riddle
