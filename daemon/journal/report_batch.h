// Reports that wait for the journal's thread. All that they point to lies in one block: memory that
// one thread allocates and another frees would cost more than writing the rows.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "daemon/decide/journal_sink.h"
#include "store/journal/entry.h"

namespace riddle {

struct QueuedVerdict {
  std::span<const std::string_view> recipients;
  const Policy* policy;
  Action action;
  Action action_alone;
  Stage stage;
  /// The rest is empty if trouble came first.
  std::string_view label;
  double points = 0;
  double scale = 1;
  std::string_view note;
  /// The file that decided, with the rules for the label and those against it.
  const RuleSet* set = nullptr;
  std::array<std::span<const Rule* const>, 2> of_set;
  std::span<const Rule* const> point_rules;
  std::span<const Rule* const> shadow;
};

struct QueuedReport {
  EntryId id;
  std::shared_ptr<const LoadedConfig> config;
  std::string_view queue_id;
  std::string_view client_ip;
  std::string_view client_name;
  std::string_view helo;
  std::string_view login;
  std::string_view mail_from;
  std::string_view from;
  std::string_view subject;
  std::string_view message_id;
  std::string_view trouble;
  Action action;
  /// The one whose label or reply the message got comes first.
  std::span<const QueuedVerdict> verdicts;
  MatchedValues matched;
  /// Set if the copy is held.
  std::shared_ptr<HoldReceipt> receipt;
  /// Packed by `pack_checks`.
  std::string_view checks;
  std::string_view result_headers;
  /// A copy is what any draft has, and then this.
  std::optional<std::string_view> end_of_copy;
  std::unique_ptr<CopyDraft> draft;
};

class ReportBatch {
 public:
  void add(EntryId id, const MessageReport& report);
  void clear();

  std::span<const QueuedReport> reports() const { return reports_; }
  std::size_t bytes() const { return bytes_ + reports_.size() * sizeof(QueuedReport); }

 private:
  template <class Value>
  std::span<Value> make(std::size_t count);
  template <class Value>
  std::span<const Value> keep(std::span<const Value> values);
  std::string_view keep_text(std::string_view text);
  QueuedVerdict keep_verdict(const Judgement& judgement, Action action);

  std::vector<QueuedReport> reports_;
  std::size_t bytes_ = 0;
  /// Made when it is first needed, and used again by each batch.
  std::unique_ptr<std::array<std::byte, 4 << 20>> block_;
  std::optional<std::pmr::monotonic_buffer_resource> memory_;
};

}  // namespace riddle
