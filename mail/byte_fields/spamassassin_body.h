// What SpamAssassin's body, rawbody and uri rules are matched against.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "mail/byte_fields/paragraphs.h"
#include "mail/byte_fields/spamassassin_html.h"
#include "mail/byte_fields/spamassassin_uris.h"
#include "mail/field.h"
#include "mail/fields/part_reader.h"
#include "mail/options.h"

namespace riddle {

class SpamAssassinBody : public ContentListener {
 public:
  SpamAssassinBody(const ParserOptions& options, FieldSink& sink);
  SpamAssassinBody(const SpamAssassinBody&) = delete;
  SpamAssassinBody& operator=(const SpamAssassinBody&) = delete;

  void take_subject(const std::string& subject);
  bool begin_part(const Part& part) override;
  void feed(std::string_view bytes) override;
  void end_part() override;
  void finish() { paragraphs_.finish(); }

 private:
  void cut_raw();
  void take_characters(std::string_view text);
  void take_shown(std::string_view text);
  void take_paragraph(std::string_view paragraph);

  FieldSink& sink_;
  bool wants_uris_;
  bool wants_text_;
  /// The other fields report them.
  Defects ignored_;
  CharsetDecoder charset_;
  std::optional<SpamAssassinHtml> html_;
  Paragraphs paragraphs_;
  SpamAssassinUris uris_;
  bool has_text_ = false;

  /// Of the part that is being read.
  bool is_raw_ = false;
  bool is_shown_ = false;
  LineEnds line_ends_;
  std::string raw_;
  std::size_t raw_bytes_ = 0;
  std::size_t shown_bytes_ = 0;
};

}  // namespace riddle
