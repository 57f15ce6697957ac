// A live message's checks in DNS: how long it waits for them, and what its scan is told.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "daemon/decide/dns_source.h"
#include "rules/match/scan.h"

namespace riddle {

/// What a message could be, had its missing answers come.
struct Doubt {
  /// Conditions that turn on those answers are unknown.
  Truths truths;
  /// With each claim believed that they could have verified.
  Senders senders;
};

/// As a sink it stands before the scan, to see the links.
class LiveChecks : public FieldSink {
 public:
  using Clock = std::chrono::steady_clock;

  /// All that it is given must outlive it.
  LiveChecks(std::unique_ptr<MessageChecks> checks, const LoadedConfig& config, Scan& scan,
             Senders& senders);

  MessageChecks& input() { return *checks_; }
  bool wants_links() const { return wants_links_; }
  bool needs_body() const { return checks_->needs_body(); }

  /// Whether to wait for `wake`, or else until `deadline`, and then ask again. `stage` is mail or
  /// end.
  bool must_wait(Stage stage, const Wake& wake);
  /// Unset unless it waits.
  std::optional<Clock::time_point> deadline() const {
    return waiting_since_ ? std::optional(deadline_) : std::nullopt;
  }
  /// All waits together.
  Clock::duration waited() const { return waited_; }

  /// Takes in the answers so far, and tells the scan.
  void update();
  /// Tells another scan of the same message.
  void copy_to(Scan& other) const;
  /// At the end, with the scan closed. Nothing if no answer is missing.
  std::optional<Doubt> finish();
  /// After `finish`: the truths of an earlier moment, had the results been known then.
  Truths with_results(const Truths& earlier) const;
  bool could_change_verdict() const;
  /// As of the last `update` or `finish`.
  const DnsResults& results() const { return results_; }

  bool wants(FieldRef field) const override { return is_link(field.kind) || scan_.wants(field); }
  bool wants_part_of(FieldKind kind, std::string_view domain) const override {
    return is_link(kind) || scan_.wants_part_of(kind, domain);
  }
  bool wants_byte_fields() const override { return scan_.wants_byte_fields(); }
  void text(FieldRef field, std::string_view value) override;
  void number(FieldKind kind, double value) override { scan_.number(kind, value); }
  void append(FieldKind kind, std::string_view piece) override { scan_.append(kind, piece); }
  void end_value(FieldKind kind) override { scan_.end_value(kind); }

 private:
  bool is_link(FieldKind kind) const { return kind == FieldKind::url_domain && wants_links_; }
  void tell_scan(const std::function<void(FieldSink&)>& emit);
  Hits conditions_from(void (*emit)(const DnsResults&, FieldSink&)) const;

  std::unique_ptr<MessageChecks> checks_;
  const LoadedConfig& config_;
  Scan& scan_;
  Senders& senders_;
  bool wants_links_;
  /// Those that get no value but from the checks, whatever the headers say.
  FieldKinds own_fields_;

  DnsResults results_;
  /// Each value is told once, since rules may count them.
  std::multiset<std::pair<FieldKind, std::string>> told_;
  Hits awaited_;

  std::optional<Clock::time_point> waiting_since_;
  Clock::time_point deadline_;
  Clock::duration waited_{};
};

}  // namespace riddle
