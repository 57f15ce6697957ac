// The look-ups of one message, which go on while the message itself is still on its way.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "daemon/decide/dns_source.h"
#include "daemon/dns/resolver.h"
#include "daemon/dns/spf.h"

namespace riddle {

/// Shared between the message's thread and the resolver's. A question is asked once, and its answer
/// stays as long as this does.
class Lookups : public std::enable_shared_from_this<Lookups> {
 public:
  using Scope = MessageChecks::Scope;

  explicit Lookups(Resolver& resolver) : resolver_(resolver) {}

  /// `scope` is the narrowest that waits for the answer.
  void start(const Question& question, Scope scope);
  /// Each answer leads to the next questions by itself.
  void start_spf(SpfRequest request);

  /// As that of MessageChecks.
  bool is_answered(Scope scope, const Wake& wake);
  /// After this nothing more is asked, and nobody is woken.
  void close();

  /// Null until it has come.
  const Answer* answer_to(const Question& question) const;
  std::optional<SpfOutcome> spf() const;
  /// The longest that any of them has taken. All must have been started.
  std::int64_t milliseconds_for(std::span<const Question> questions) const;
  std::int64_t milliseconds_for_spf() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Lookup {
    std::shared_ptr<const Answer> answer;
    /// Unset for one of SPF, which may turn out to be needless.
    std::optional<Scope> scope;
    Clock::time_point asked_at;
    Clock::time_point answered_at;
  };

  Lookup& look_up(const Question& question);
  void receive(const Question& question, const std::shared_ptr<const Answer>& answer);
  void advance_spf();
  bool has_answers(Scope scope) const;

  Resolver& resolver_;
  mutable std::mutex mutex_;
  std::map<Question, Lookup> lookups_;
  bool is_closed_ = false;

  std::optional<SpfRequest> spf_request_;
  std::optional<SpfOutcome> spf_;
  std::size_t spf_lookups_ = 0;
  /// The answer without which SPF cannot go on.
  std::optional<Question> spf_waits_for_;
  Clock::time_point spf_began_at_;
  Clock::time_point spf_ended_at_;

  Scope awaited_ = Scope::all;
  Wake wake_;
};

}  // namespace riddle
