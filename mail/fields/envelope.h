// What the MTA knows of a message besides its content.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mail/field.h"

namespace riddle {

/// What is left unset is not known, as in stored mail. Empty text is known to be absent.
struct Envelope {
  std::optional<std::string> client_ip;
  std::optional<std::string> client_name;
  std::optional<std::string> helo;
  std::optional<std::string> auth_user;
  std::optional<std::string> mail_from;
  /// Not known if there are none.
  std::vector<std::string> recipients;
  /// Names are in lower case, without braces.
  std::vector<std::pair<std::string, std::string>> macros;
  bool macros_known = false;
};

/// Whether a field is complete, as far as one recipient goes, when that recipient is named.
bool is_known_at_rcpt(FieldKind kind);

// Each of these emits the fields that are known, and returns their kinds.

/// The client, its HELO and login, and the sender.
FieldKinds emit_sender(const Envelope& envelope, FieldSink& sink);
/// Only rcpt and rcpt.domain, for one recipient.
FieldKinds emit_recipient(std::string_view path, FieldSink& sink);
/// Only rcpt.every and rcpt.count.
FieldKinds emit_recipient_list(const Envelope& envelope, FieldSink& sink);
FieldKinds emit_macros(const Envelope& envelope, FieldSink& sink);
/// With `only`, rcpt and rcpt.domain speak of that recipient alone.
FieldKinds emit_envelope(const Envelope& envelope, FieldSink& sink, std::string_view only = {});

/// `a@example.org` for the SMTP path `<a@example.org>`. Local submissions come without brackets.
std::string bare_address(std::string_view path);

}  // namespace riddle
