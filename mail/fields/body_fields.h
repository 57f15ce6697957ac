// The fields that come from the parts of a message: text, links and attachments.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "mail/context.h"
#include "mail/field.h"
#include "mail/fields/link_fields.h"
#include "mail/fields/shown_text.h"
#include "mail/html/html_text.h"
#include "mail/mime/part.h"
#include "mail/text/capitals.h"
#include "mail/text/link_finder.h"

namespace riddle {

/// Turns the parts of a message into fields.
class BodyFields : private HtmlTextListener {
 public:
  BodyFields(ParseContext& context, FieldSink& sink);

  void part(const Part& part, std::size_t depth);

  /// False if the sink wants nothing that comes from text parts.
  bool wants_text() const { return wants_text_; }
  void begin_text(const Part& part);
  /// Bytes in the part's charset, in any chunks.
  void text(std::string_view bytes);
  void end_text();

  void finish();

 private:
  void visible_text(std::string_view text) override;
  void hidden_text(std::string_view text) override;
  void tag(std::string_view name) override;
  void link(std::string_view target, bool is_shown) override;
  bool wants_link_text() const override { return sink_.wants(FieldKind::url_posing_as); }
  void link_text(std::string_view url, std::string_view text) override;
  void take_own_charset();
  void decoded(std::string_view text);
  void attachment(const Part& part);

  ParseContext& context_;
  FieldSink& sink_;
  LinkFields links_;
  std::optional<ShownText> shown_;
  bool wants_capitals_;
  bool wants_text_;

  CharsetDecoder charset_;
  /// The start of an HTML part with no charset in its header, until it is searched for one.
  std::optional<std::string> undeclared_;
  LineJoiner lines_;
  std::optional<HtmlText> html_;
  LinkFinder link_finder_;

  bool has_type_ = false;
  bool has_charset_ = false;
  Capitals capitals_;
  std::size_t hidden_size_ = 0;
  std::size_t attachments_ = 0;
};

}  // namespace riddle
