// The relays of a message, in the form of SpamAssassin's X-Spam-Relays pseudo-headers.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/net/network.h"

namespace riddle {

/// Each list is like `[ ip=192.0.2.1 rdns=a.example helo=a by=mx.example … ] [ … ]`, newest first.
struct Relays {
  /// Up to the first that is not private, among the site's own or logged in.
  std::string own;
  std::string others;
  /// How many Received headers lie above that of the first of the others.
  std::size_t own_headers = 0;
  /// As the first of the others, or else the last own one, has noted it.
  std::string envelope_sender;
};

/// `origins` are the values of the headers in which webmail names its user's address.
Relays read_relays(std::span<const std::string_view> received,
                   std::span<const std::string_view> origins,
                   std::span<const Network> own_networks);

}  // namespace riddle
