#include "rules/match/classify.h"

#include "mail/own_tags.h"
#include "mail/parser.h"

namespace riddle {
namespace {

void parse_as_it_arrived(std::string_view message, const ParserOptions& options, FieldSink& sink) {
  const std::optional<std::string> untagged = without_own_tags(message, options);
  parse_message(untagged ? std::string_view(*untagged) : message, options, sink);
}

}  // namespace

Scan scan_message(const Matcher& matcher, std::string_view message, const Reading& reading) {
  Scan scan(matcher);
  scan.close(emit_envelope(reading.envelope, scan));
  parse_as_it_arrived(message, reading.options, scan);
  scan.close(Stage::headers);
  scan.close(Stage::end);
  return scan;
}

FieldValues read_fields(std::string_view message, const Reading& reading) {
  FieldValues values;
  emit_envelope(reading.envelope, values);
  parse_as_it_arrived(message, reading.options, values);
  return values;
}

}  // namespace riddle
