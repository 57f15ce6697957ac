// DMARC (RFC 7489): whether SPF or DKIM passed for the domain in From, and what that domain asks.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "daemon/dns/question.h"
#include "mail/auth_result.h"

namespace riddle {

constexpr std::size_t kMaxFromDomains = 4;

/// For the domain's own record, and then that of its organisational domain.
std::vector<Question> dmarc_questions(const std::string& from_domain);

/// `others` are the results of SPF and DKIM. An answer that has not come counts as failed.
AuthResult check_dmarc(const std::string& from_domain, std::span<const AuthResult> others,
                       const Ask& ask);

/// For a message that claims several domains (6.6.1). Empty if none has a policy, and `reject` if
/// there are too many to ask.
std::string strictest_policy(std::span<const std::string> domains, const Ask& ask);

}  // namespace riddle
