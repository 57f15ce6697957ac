// The hosts that a message came through.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mail/field.h"

namespace riddle {

/// One Received header. Text is in lower case, and empty if the header does not have it.
struct Hop {
  /// What the sending host called itself, and what the receiver found it to be called.
  std::vector<std::string> from_names;
  std::string from_address;
  std::string by;
  std::string recipient;
};

Hop parse_received(std::string_view value);

/// Whether `name` could be a host's name in the DNS: it has a dot, and is no address.
bool is_host_name(std::string_view name);

/// These emit relay.domain and relay.ip. The MTA hides its own Received header from a milter, so
/// for live mail the client and its HELO stand in for it, and the values come out the same.
void emit_relay_name(std::string_view name, FieldSink& sink);
void emit_relay_address(std::string_view address, FieldSink& sink);
void emit_relays(std::string_view received, FieldSink& sink);

}  // namespace riddle
