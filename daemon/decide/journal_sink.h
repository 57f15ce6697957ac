// What a message hands to the journal. No call in here waits for the disk.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "daemon/decide/dns_results.h"
#include "daemon/decide/loaded_config.h"
#include "daemon/decide/settlement.h"
#include "mail/fields/envelope.h"
#include "rules/match/matched_values.h"

namespace riddle {

/// The start of a large copy, on its way to a file. That goes with this, unless the journal has
/// taken it.
class CopyDraft {
 public:
  virtual ~CopyDraft() = default;

  virtual void append(std::string bytes) = 0;
  /// Whether the disk works, but is behind, so that the MTA should not be read from for a moment.
  virtual bool is_behind() const = 0;
};

struct MessageCopy {
  /// Null if all of it is in `rest`.
  std::unique_ptr<CopyDraft> start;
  std::string rest;
};

/// Whichever comes first settles it: the journal's answer, or the end of the wait for that.
class HoldReceipt {
 public:
  enum class State : std::uint8_t { open, safe, full, failed };

  State state() const { return state_; }
  void settle(State result) {
    State open = State::open;
    state_.compare_exchange_strong(open, result);
  }

 private:
  std::atomic<State> state_ = State::open;
};

/// As they came, undecoded, and cut to a bounded length.
struct KeyHeaders {
  std::optional<std::string> from;
  std::optional<std::string> subject;
  std::optional<std::string> message_id;
};

/// How a message ended, or a recipient or a connection that was refused. It lasts only for the
/// call.
struct MessageReport {
  const std::shared_ptr<const LoadedConfig>& config;
  std::string_view queue_id;
  const Envelope& envelope;
  std::span<const Judgement> judgements;
  const Settlement& settlement;
  /// What kept the message from its verdict, or from its action.
  std::string_view trouble;
  /// Set if the copy is held. The MTA has no answer until this is settled.
  std::shared_ptr<HoldReceipt> receipt;
  /// Null if DNS was not asked.
  const DnsResults* dns = nullptr;

  const KeyHeaders* headers = nullptr;
  MatchedValues matched;
  /// Null if none is to be kept. The journal takes its draft.
  MessageCopy* copy = nullptr;
};

/// Safe to use from any thread.
class JournalSink {
 public:
  virtual ~JournalSink() = default;

  virtual std::unique_ptr<CopyDraft> open_draft(const Settings& settings) = 0;
  virtual void add(const MessageReport& report) = 0;
  /// Empty while it cannot be read.
  virtual std::string release_key() const = 0;
};

}  // namespace riddle
