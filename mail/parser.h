// The streaming reader of a message: bytes in, fields out.
#pragma once

#include <memory>
#include <string_view>

#include "mail/field.h"
#include "mail/fields/envelope.h"
#include "mail/options.h"

namespace riddle {

/// Reads one message in linear time and bounded memory. The fields do not depend on how the bytes
/// are cut into chunks, nor on whether lines end in LF or CRLF.
///
/// Every call may throw what `on_limit` throws, after which the parser can only be destroyed.
class MessageParser {
 public:
  /// The options and the sink must outlive the parser.
  MessageParser(const ParserOptions& options, FieldSink& sink,
                LimitHandler on_limit = refuse_past_limit);
  ~MessageParser();

  /// For a message in transit. No header counts as the daemon's own, and what other servers say of
  /// the methods that the caller checks is passed over.
  void take_as_arriving(const AuthMethods& checked);

  /// Before the first header. Only byte fields go by it.
  void take_envelope(const Envelope& envelope);

  /// For headers that the MTA has cut out; the body then goes to `feed`. `value` is all that
  /// follows the colon.
  void header(std::string_view name, std::string_view value);
  void end_headers();

  /// The next bytes of the message.
  void feed(std::string_view bytes);
  void finish();

 private:
  class Stages;
  std::unique_ptr<Stages> stages_;
};

void parse_message(std::string_view message, const ParserOptions& options, FieldSink& sink,
                   const Envelope& envelope = {});
/// For stored mail: without the tags that the daemon gave it.
void parse_as_it_arrived(std::string_view message, const ParserOptions& options, FieldSink& sink,
                         const Envelope& envelope = {});

}  // namespace riddle
