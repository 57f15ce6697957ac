#include "learner/retrain/message_status.h"

#include <algorithm>
#include <filesystem>

#include "base/strings.h"
#include "config/settings.h"
#include "mail/mime/header_reader.h"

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
  MessageStatus status;
  std::optional<std::time_t> received;
  std::optional<std::time_t> dated;
  for_each_header(message.bytes, [&](std::string_view name, std::string_view value) {
    if (name == "received" && !received) {
      received = parse_mail_date(value.substr(value.rfind(';') + 1));
    } else if (name == "date") {
      dated = parse_mail_date(value);
    } else if (equals_ignoring_case(name, kVerdictHeader)) {
      status.tagged = trim(value.substr(0, value.find(';')));
    }
  });

  const std::time_t written = written_at(message.file->name);
  status.arrived = std::min(written, received.value_or(dated.value_or(written)));
  if (message.file->one_message) {
    const std::filesystem::path path = message.file->name;
    const std::string name = path.filename();
    const std::string flags = name.substr(std::min(name.find(":2,"), name.size()));
    status.is_new = path.parent_path().filename() == "new";
    status.is_seen = contains(flags, "S");
    status.is_deleted = contains(flags, "T");
  }
  return status;
}

}  // namespace riddle
