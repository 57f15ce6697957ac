// One message in transit, from MAIL to its verdict.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "daemon/decide/journal_notes.h"
#include "daemon/decide/live_checks.h"
#include "daemon/decide/recipients.h"
#include "daemon/decide/reporter.h"
#include "daemon/decide/site.h"
#include "daemon/decide/tagging.h"
#include "mail/parser.h"
#include "rules/match/scan.h"

namespace riddle {

/// An exception from reading or matching the message is answered with `on_error`.
class LiveMessage {
 public:
  struct Origin {
    /// Such mail is refused only at its end, and nothing about it is asked of DNS.
    bool is_local = false;
    /// Whether it came the way that `release` sends.
    bool may_be_release = false;
  };

  /// `envelope` has what is known so far. `wake` must outlive the message.
  LiveMessage(Site& site, Envelope envelope, Origin origin, const Wake& wake);
  LiveMessage(const LiveMessage&) = delete;
  LiveMessage& operator=(const LiveMessage&) = delete;
  ~LiveMessage();

  void macro(std::string name, std::string_view value);

  /// Judges the envelope up to `stage`, which is connect, helo or mail.
  Response begin(Stage stage);
  /// A refusal is of this recipient only, and so are the macros.
  Response recipient(std::string_view path, const std::map<std::string, std::string>& macros);
  Response data();
  void header(std::string_view name, std::string_view value);
  Response end_of_headers();
  void take_body(std::string_view chunk);
  Response body(std::string_view chunk);
  Response end_of_message();
  /// After a response to wait: `begin` or `end_of_message` again.
  Response resume() { return is_read_ ? end_of_message() : judge_sender(Stage::mail); }
  /// Unset unless the wait is for DNS.
  std::optional<LiveChecks::Clock::time_point> deadline_for_dns() const {
    return checks_ ? checks_->deadline() : std::nullopt;
  }
  bool is_ahead_of_journal() const { return notes_ && notes_->is_behind(); }
  /// A header or a chunk was past `limit`, and is not coming.
  void miss_packet(const std::string& limit);
  /// A temporary failure for a reason of the daemon's own, whatever the rules and settings say.
  Response turn_away(Trouble reason);

 private:
  struct OpenHold {
    std::shared_ptr<HoldReceipt> receipt;
    std::chrono::steady_clock::time_point deadline;
    /// For when the copy is safe.
    Response response;
  };

  template <class Step>
  void attempt(const Step& step);
  void exceed_limit(const std::string& limit);
  void apply_limit(const Truths& so_far, Action given);
  void fail_with(const std::exception& error);
  Response judge_sender(Stage stage);
  void read_to_end();
  void judge_finally();
  Truths judge_alone(std::string_view path, const Envelope& own_macros) const;
  Response refuse_if_certain(std::string_view path, const RecipientTraits& traits,
                             const Truths& alone);
  Response split_off_if_due(std::string_view path, const Policy& policy);
  void close_envelope();
  void close_headers();
  void reach(Stage stage);
  Stage stage_of_verdict() const;
  bool needs_content() const;
  const DnsResults* dns_results() const {
    return checks_ && !is_released_ ? &checks_->results() : nullptr;
  }
  Settlement settlement() const;
  void drop_needless_copy();
  bool waits_for_end(Fate fate) const;
  Response respond();
  Response conclude();
  Response await_hold(OpenHold& hold);
  std::vector<Edit> edits(const Settlement& settled) const;
  void report(const Settlement& settled);
  Reporter reporter();

  Site& site_;
  std::shared_ptr<const LoadedConfig> config_;
  const Settings& settings_;
  Envelope envelope_;
  std::string queue_id_;
  const Wake& wake_;
  bool is_local_;
  bool is_released_ = false;
  bool is_read_ = false;
  /// Unset without a journal.
  std::optional<JournalNotes> notes_;

  Senders senders_;
  Scan scan_;
  /// Unset unless DNS is asked.
  std::optional<LiveChecks> checks_;
  std::optional<MessageParser> parser_;
  Tagger tagger_;
  Stage stage_ = Stage::connect;
  std::size_t envelope_bytes_ = 0;
  std::chrono::nanoseconds busy_{};

  Recipients recipients_;
  std::set<std::string_view> undecided_policies_;
  std::optional<Trouble> trouble_;
  /// What was known at a limit, if the answers from DNS may yet show that a verdict was fixed by
  /// then.
  std::optional<Truths> at_limit_;
  std::optional<OpenHold> hold_;
};

}  // namespace riddle
