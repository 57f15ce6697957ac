// The results of SPF, DKIM, DMARC and DNS lists, as text and as JSON.
#pragma once

#include <span>
#include <string>

#include "cli/output/json.h"
#include "mail/dns_check.h"

namespace riddle {

/// An indented line for each.
std::string checks_text(std::span<const DnsCheck> checks);
Json checks_json(std::span<const DnsCheck> checks);

}  // namespace riddle
