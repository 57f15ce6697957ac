// --dns: stored mail is judged by what DNS says now, and not by the results that it carries.
#pragma once

#include <optional>
#include <string_view>

#include "cli/command.h"
#include "daemon/dns/waiting_resolver.h"

namespace riddle {

class DnsOption {
 public:
  void declare(Arguments& arguments) {
    arguments.flag("--dns", "Ask DNS now, as `verify` and `dns_lists` in the settings say",
                   is_given_);
  }

  void start(const Settings& settings) {
    if (!is_given_) return;
    if (!settings.dns.is_used())
      throw UsageError("--dns needs settings with \"verify\" or \"dns_lists\"");
    resolver_.emplace(settings);
  }

  /// Nothing without the option. For any thread.
  std::optional<CheckedMessage> check(std::string_view message, const Envelope& envelope) {
    return resolver_ ? std::optional(resolver_->check(message, envelope)) : std::nullopt;
  }

 private:
  bool is_given_ = false;
  std::optional<WaitingResolver> resolver_;
};

}  // namespace riddle
