// How a message gets its results from DNS. No call in here waits for an answer.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "daemon/decide/dns_results.h"
#include "daemon/decide/loaded_config.h"
#include "mail/fields/envelope.h"

namespace riddle {

/// Is called from another thread, and must return at once.
using Wake = std::function<void()>;

/// The checks of one message. Each look-up starts as soon as its input has come.
class MessageChecks {
 public:
  enum class Scope : std::uint8_t { lists, lists_and_spf, all };

  virtual ~MessageChecks() = default;

  /// Those that this message gets.
  virtual const AuthMethods& methods() const = 0;

  /// `value` is all that follows the colon.
  virtual void header(std::string_view name, std::string_view value) = 0;
  virtual void end_headers() = 0;
  virtual bool needs_body() const = 0;
  virtual void body(std::string_view chunk) = 0;
  virtual bool wants_links() const = 0;
  /// A value of url.domain.
  virtual void link(std::string_view domain) = 0;

  /// Whether the look-ups so far have their answers. If not, `wake` is called once they do, unless
  /// this is destroyed first.
  virtual bool is_answered(Scope scope, const Wake& wake) = 0;
  virtual DnsResults results_so_far() = 0;
  /// Once, after the body. Answers that are still missing stay so.
  virtual DnsResults finish() = 0;
};

/// Safe to use from any thread.
class DnsSource {
 public:
  virtual ~DnsSource() = default;

  /// Asks what can be asked before MAIL, for the cache.
  virtual void look_ahead(const LoadedConfig& config, const Envelope& envelope) = 0;
  /// The config must outlive the checks.
  virtual std::unique_ptr<MessageChecks> begin(const LoadedConfig& config,
                                               const Envelope& envelope) = 0;
};

}  // namespace riddle
