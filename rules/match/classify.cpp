#include "rules/match/classify.h"

#include "mail/parser.h"

namespace riddle {

Scan scan_message(const Matcher& matcher, std::string_view message, const Reading& reading) {
  Scan scan(matcher);
  scan.close(emit_envelope(reading.envelope, scan));
  parse_message(message, reading.options, scan);
  scan.close(Stage::headers);
  scan.close(Stage::end);
  return scan;
}

FieldValues read_fields(std::string_view message, const Reading& reading) {
  FieldValues values;
  emit_envelope(reading.envelope, values);
  parse_message(message, reading.options, values);
  return values;
}

}  // namespace riddle
