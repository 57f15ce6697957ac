#include "rules/match/classify.h"

#include "mail/parser.h"

namespace riddle {

Scan scan_message(const Matcher& matcher, std::string_view message, const Reading& reading,
                  Senders* senders) {
  Scan scan(matcher, senders);
  scan.close(emit_envelope(reading.envelope, scan, reading.recipient));
  parse_as_it_arrived(message, reading.options, scan, reading.envelope);
  scan.close(Stage::headers);
  scan.close(Stage::end);
  return scan;
}

FieldValues read_fields(std::string_view message, const Reading& reading, bool with_byte_fields) {
  FieldValues values(with_byte_fields);
  emit_envelope(reading.envelope, values, reading.recipient);
  parse_as_it_arrived(message, reading.options, values, reading.envelope);
  return values;
}

Judged judge_message(const Matcher& matcher, std::string_view message, const Reading& reading) {
  Senders senders;
  Scan scan =
      scan_message(matcher, message, reading, reading.lists.owners.empty() ? nullptr : &senders);
  Verdict verdict = scan.final_verdict(
      {reading.order, reading.thresholds, look_up(reading.lists, senders, true)});
  return {scan.with({}), std::move(verdict)};
}

}  // namespace riddle
