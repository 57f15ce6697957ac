// TLS for the connection to Redis. Debian 12's hiredis has none of its own.
#pragma once

#include <openssl/bio.h>

#include <memory>
#include <string>

#include "config/fleet_settings.h"

namespace riddle {

using Stream = std::unique_ptr<BIO, decltype(&BIO_free_all)>;

/// `plain` with TLS on top. The first write shakes hands, and fails unless the server's certificate
/// is good for its name. Throws Error.
Stream with_tls(Stream plain, const FleetSettings& fleet);

/// Why TLS last failed on this thread, or else nothing. `stream` may be null.
std::string take_tls_fault(BIO* stream);

}  // namespace riddle
