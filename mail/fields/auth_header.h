// Reading and writing the Authentication-Results header (RFC 8601).
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mail/auth_result.h"

namespace riddle {

constexpr std::string_view kAuthHeader = "Authentication-Results";

struct AuthHeader {
  std::string server;
  /// Those of other methods are left out.
  std::vector<AuthResult> results;
  /// Whether OpenDKIM would have removed it, had the sender written it.
  bool is_plain = true;
};

/// `value` is unfolded. A milter in front keeps a forged header that it cannot parse, so nothing is
/// forgiven.
std::optional<AuthHeader> parse_auth_header(std::string_view value);

/// Whether the name in a header is the server `id`.
bool is_server(std::string_view named, std::string_view id);

/// Whether a lenient reader could take the header for one of `id`, however malformed the rest is.
bool claims_server(std::string_view value, std::string_view id);

/// With a line for each result. A domain that is no name in the DNS is left out.
std::string write_auth_header(std::string_view id, std::span<const AuthResult> results);

}  // namespace riddle
