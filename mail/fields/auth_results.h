// The Authentication-Results header (RFC 8601).
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "mail/field.h"

namespace riddle {

/// Emits auth.spf, auth.dkim and auth.dmarc, if the header names a trusted server.
void emit_auth_results(std::string_view value, std::span<const std::string> trusted_ids,
                       FieldSink& sink);

}  // namespace riddle
