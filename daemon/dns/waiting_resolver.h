// DNS for a command, which may wait: the checks of a stored message, and single questions.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "daemon/dns/resolver.h"
#include "mail/dns_check.h"
#include "mail/fields/envelope.h"

namespace riddle {

struct CheckedMessage {
  /// With the headers that the daemon would give it now, in place of any that it gave it then.
  std::string bytes;
  std::vector<DnsCheck> checks;
};

/// Safe to use from any thread. No call waits longer than the settings' timeout.
class WaitingResolver {
 public:
  explicit WaitingResolver(Settings settings);

  /// What the envelope lacks is taken from Return-Path, and from the first Received header that
  /// names a client outside the site. Throws LimitExceeded.
  CheckedMessage check(std::string_view message, Envelope envelope);

  std::vector<Answer> ask(std::span<const Question> questions);

 private:
  Settings settings_;
  Resolver resolver_;
};

}  // namespace riddle
