// The byte fields: a message as SpamAssassin and Postfix see it, for the rules that come from them.
#pragma once

#include <string>
#include <string_view>

#include "mail/byte_fields/postfix_lines.h"
#include "mail/byte_fields/spamassassin_body.h"
#include "mail/byte_fields/spamassassin_headers.h"
#include "mail/mime/mime_splitter.h"

namespace riddle {

class ByteFields {
 public:
  ByteFields(const ParseContext& context, FieldSink& sink);

  void take_envelope(const Envelope& envelope) { headers_.take_envelope(envelope); }
  /// Of the message, of a part or of an attached message.
  void header(HeaderReader::Block block, std::string_view written);
  /// Those of the message.
  void end_headers();
  /// Hands the bytes on to `splitter`, which knows where the parts begin.
  void feed_body(std::string_view bytes, MimeSplitter& splitter);
  SpamAssassinBody& body() { return body_; }
  void finish();

 private:
  void keep_for_full(std::string_view bytes);

  FieldSink& sink_;
  SpamAssassinHeaders headers_;
  SpamAssassinBody body_;
  PostfixLines postfix_;
  bool wants_full_;
  std::string full_;
};

}  // namespace riddle
