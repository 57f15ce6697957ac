// What the daemon asks of DNS: `dns`, `verify`, `dns_lists` and `own_networks` in the settings.
#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "base/net/network.h"
#include "base/net/socket_address.h"
#include "mail/auth_result.h"
#include "mail/field.h"

namespace riddle {

struct DnsList {
  std::string name;
  /// It may hold a key, so it is never shown.
  std::string zone;
  /// The fields whose values are looked up.
  std::vector<FieldKind> of;
  /// Empty for any answer that is no error code.
  std::vector<Network> answers;
};

struct DnsSettings {
  /// Empty for those of the system.
  std::vector<SocketAddress> servers;
  /// How long a message may wait for its answers, all waits together.
  std::chrono::milliseconds timeout{3000};
  /// With DMARC, the two that it rests on.
  AuthMethods verify;
  std::vector<DnsList> lists;
  std::vector<Network> own_networks;

  bool is_used() const { return !verify.empty() || !lists.empty(); }
  bool is_own(const Network& client) const { return is_among(client, own_networks); }
};

}  // namespace riddle
