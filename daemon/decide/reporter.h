// Tells the log, the metrics and the journal what became of a message.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string_view>

#include "daemon/decide/journal_notes.h"
#include "daemon/decide/site.h"

namespace riddle {

/// What is known of the message at one moment; the members are those of Outcome and MessageReport.
/// It lasts only for a call.
struct Reporter {
  /// With a line for each recipient as well, if they fare differently.
  void log(std::span<const Judgement> judgements, const Settlement& settled) const;
  void tell_journal(std::span<const Judgement> judgements, const Settlement& settled,
                    Stage reached) const;
  /// Both, for a refusal of one recipient, or of a message or connection that was not judged.
  void report_refusal(Judgement judgement, std::string_view recipient = {},
                      bool is_split_off = false) const;

  const Site& site;
  const std::shared_ptr<const LoadedConfig>& config;
  /// Null without a journal.
  JournalNotes* notes;
  std::string_view queue_id;
  const Envelope& envelope;
  const std::set<std::string_view>& undecided_policies;
  const std::optional<Trouble>& trouble;
  std::shared_ptr<HoldReceipt> receipt;
  std::chrono::nanoseconds busy;
  const DnsResults* dns;
  std::chrono::nanoseconds waited_for_dns;

 private:
  Outcome outcome_of(const Judgement& judgement, Action action) const;
  MessageReport report_of(std::span<const Judgement> judgements, const Settlement& settled) const;
};

}  // namespace riddle
