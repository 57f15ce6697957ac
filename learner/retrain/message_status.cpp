#include "learner/retrain/message_status.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/mime/header_reader.h"
#include "mail/own_tags.h"

namespace riddle {

std::optional<std::time_t> parse_mail_date(std::string_view text) {
  const std::string date(std::ranges::find_if(text, is_digit), text.end());
  std::tm parts{};
  const char* zone = ::strptime(date.c_str(), "%d %b %Y %H:%M:%S", &parts);
  if (zone == nullptr || parts.tm_year < 70) return std::nullopt;
  ::strptime(zone, " %z", &parts);
  const long offset = parts.tm_gmtoff;
  return ::timegm(&parts) - offset;
}

MessageStatus status_of(const StoredMessage& message) {
  MessageStatus status{.tagged = tagged_label(message.bytes)};
  std::optional<std::time_t> received;
  std::optional<std::time_t> dated;
  for_each_header(message.bytes, [&](std::string_view name, std::string_view value) {
    if (name == "received" && !received) {
      received = parse_mail_date(value.substr(value.rfind(';') + 1));
    } else if (name == "date") {
      dated = parse_mail_date(value);
    }
  });

  // A mail client may have renamed the file just now.
  const std::string& file = message.file->name;
  const std::time_t written = is_missing(file) ? std::time(nullptr) : written_at(file);
  status.arrived = std::min(written, received.value_or(dated.value_or(written)));
  status.is_seen = message.flags.seen;
  return status;
}

}  // namespace riddle
