#include "mail/fields/auth_results.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/mime/header_syntax.h"
#include "mail/text/charset.h"

namespace riddle {
namespace {

// Drops a version, or the properties after a result.
std::string first_word(std::string_view text) {
  text = trim(text);
  return lower(text.substr(0, text.find_first_of(" \t/")));
}

}  // namespace

void emit_auth_results(std::string_view value, std::span<const std::string> trusted_ids,
                       FieldSink& sink) {
  const std::string heading = take_until(value, ";");
  const std::string_view server = trim(heading).substr(0, trim(heading).find_first_of(" \t"));
  const auto is_server = [&](const std::string& id) { return equals_ignoring_case(id, server); };
  if (std::ranges::none_of(trusted_ids, is_server)) return;

  while (!value.empty()) {
    value.remove_prefix(1);
    const std::string method = first_word(take_until(value, "=;"));
    if (!value.starts_with('=')) continue;
    value.remove_prefix(1);
    const std::string result = valid_utf8(first_word(take_until(value, ";")));
    if (method == "spf") sink.text(FieldKind::auth_spf, result);
    if (method == "dkim") sink.text(FieldKind::auth_dkim, result);
    if (method == "dmarc") sink.text(FieldKind::auth_dmarc, result);
  }
}

}  // namespace riddle
