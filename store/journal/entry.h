// What the journal says of one message or refusal, as plain values. All text from mail in here is
// valid UTF-8, but not printable yet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mail/dns_check.h"

namespace riddle {

/// The microsecond at which the message ended, so ids are in the order of time.
using EntryId = std::int64_t;
constexpr EntryId kIdsPerSecond = 1'000'000;

/// That of the test message that `riddle doctor` sends.
constexpr std::string_view kDoctorsQueueId = "DOCTOR";

EntryId id_for_now();
/// Thirteen hexadecimal digits.
std::string id_text(EntryId id);
std::optional<EntryId> parse_id(std::string_view text);

/// A rule as it was when it triggered.
struct TriggeredRule {
  std::string id;
  std::string file;
  /// `decides`, `votes`, `points` or `shadow`.
  std::string role;
  /// Empty for a rule with points.
  std::string label;
  /// Its points, its vote, or in a list its accuracy.
  double weight = 0;
  std::string conditions;
  std::vector<std::string> matched;
  std::string description;
};

/// Its conditions, or if those are long any description.
std::string rule_in_a_line(const std::string& conditions, const std::string& description);

/// For recipients who fared alike.
struct GivenVerdict {
  /// As the MTA gave them. None if the refusal came before RCPT.
  std::vector<std::string> recipients;
  std::string policy;
  /// Empty if trouble came first.
  std::string label;
  std::string action;
  /// The action if there had been no other recipient.
  std::string action_alone;
  std::string stage;
  double points = 0;
  /// What the votes of the rules were multiplied by.
  double scale = 1;
  /// Why no rule decided.
  std::string note;
  /// Those with points, those for the label, those against it, and shadows.
  std::vector<TriggeredRule> rules;
};

struct Release {
  std::string recipient;
  std::time_t time = 0;
  /// False from the start of a release until the MTA has taken the message.
  bool is_done = false;
};

struct JournalEntry {
  EntryId id = 0;
  std::string queue_id;
  /// Without its angle brackets.
  std::string message_id;
  std::string client_ip;
  std::string client_name;
  std::string helo;
  std::string login;
  /// As the MTA gave it; empty before MAIL.
  std::string mail_from;
  std::string from;
  std::string from_name;
  std::string subject;
  /// What was done with the message as a whole; in a dry run, what would have been.
  std::string action;
  bool dry_run = false;
  std::string trouble;
  /// The one whose label or reply the message got comes first. There is at least one.
  std::vector<GivenVerdict> verdicts;

  bool has_copy = false;
  /// Whether the copy still waits for somebody.
  bool is_held = false;
  std::vector<Release> releases;

  std::vector<DnsCheck> checks;
  /// Whole lines, which go before the copy. They were not known yet when that was begun.
  std::string result_headers;

  std::time_t time() const { return id / kIdsPerSecond; }
  /// The address in From, or else the envelope's.
  std::string sender() const;
  /// Those of all verdicts, without their brackets.
  std::vector<std::string> recipient_addresses() const;
  /// Null if none was begun.
  const Release* release_to(std::string_view recipient) const;
  /// Those for whom it was held, and who have not surely got it since.
  std::vector<std::string> waiting_recipients() const;
};

/// `id, from a@example.org to b@example.org`, printable.
std::string describe(const JournalEntry& entry);

}  // namespace riddle
