// Puts SPF, DKIM, DMARC and the lists together for a message, live or stored.
#pragma once

#include <memory>
#include <string_view>

#include "daemon/decide/dns_source.h"
#include "daemon/dns/resolver.h"

namespace riddle {

/// The resolver must be configured. It and the settings must outlive the checks.
std::unique_ptr<MessageChecks> begin_checks(Resolver& resolver, const Settings& settings,
                                            const Envelope& envelope);

/// The daemon's. It starts no thread and opens no socket until settings ask for DNS.
class LiveDns : public DnsSource {
 public:
  void look_ahead(const LoadedConfig& config, const Envelope& envelope) override;
  std::unique_ptr<MessageChecks> begin(const LoadedConfig& config,
                                       const Envelope& envelope) override;
  /// After this, no message is woken.
  void stop() { resolver_.stop(); }

 private:
  Resolver resolver_;
};

}  // namespace riddle
