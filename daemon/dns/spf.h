// SPF (RFC 7208): whether a client may send for a domain.
#pragma once

#include <optional>
#include <string>

#include "daemon/dns/question.h"

namespace riddle {

struct SpfRequest {
  Network client;
  /// Of the envelope sender, or for a bounce `postmaster` and the HELO name. Names are in ASCII.
  std::string local_part;
  std::string domain;
  std::string helo;
};

struct SpfOutcome {
  std::string result;
  /// For an error.
  std::string reason;
};

/// The RFC's check_host(). Nothing while an answer is missing: call it again once one has come.
/// Meanwhile it goes on to later terms with `ask_ahead`, which may decline by giving null.
std::optional<SpfOutcome> check_spf(const SpfRequest& request, const Ask& ask,
                                    const Ask& ask_ahead);

}  // namespace riddle
