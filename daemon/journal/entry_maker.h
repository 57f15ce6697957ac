// Turns what a message reports into rows, which no longer depend on the rules in use.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "daemon/journal/report_batch.h"
#include "rules/explain/matched_text.h"
#include "store/journal/recorder.h"

namespace riddle {

/// Remembers the numbers of one load's rules. After a batch that was not committed, make a new one.
class EntryMaker {
 public:
  EntryMaker(std::shared_ptr<const LoadedConfig> config, EntryId first_id);

  bool serves(const LoadedConfig& config, EntryId id) const;
  /// Throws Error.
  void add(const QueuedReport& report, JournalBatch& batch);

 private:
  struct KnownRule {
    /// 0 until it has triggered.
    std::int64_t number = 0;
    /// Null for a literal rule.
    const Matcher::CompiledRule* to_quote = nullptr;
  };

  void read_headers(const QueuedReport& report, JournalEntry& entry) const;
  std::string pack_rules(const QueuedVerdict& verdict, const QueuedReport& report,
                         JournalBatch& batch);
  KnownRule introduce(const Rule& rule, EntryId id, JournalBatch& batch) const;

  std::shared_ptr<const LoadedConfig> config_;
  EntryId first_id_;
  /// By file, and by the place in that.
  std::vector<std::vector<KnownRule>> known_;
  MatchedText matched_text_;
};

}  // namespace riddle
