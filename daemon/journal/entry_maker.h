// Turns what a message reports into rows, which no longer depend on the rules in use.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "daemon/decide/journal_sink.h"
#include "rules/explain/matched_text.h"
#include "store/journal/recorder.h"

namespace riddle {

/// Remembers the numbers of one load's rules. After a batch that was not committed, make a new one.
class EntryMaker {
 public:
  EntryMaker(std::shared_ptr<const LoadedConfig> config, EntryId first_id);

  bool serves(const LoadedConfig& config, EntryId id) const;
  /// Takes what it needs out of the report. Throws Error.
  void add(EntryId id, MessageReport& report, JournalBatch& batch);

 private:
  struct KnownRule {
    std::int64_t number;
    /// Null for a literal rule.
    const Matcher::CompiledRule* to_quote;
  };

  void read_headers(const KeyHeaders& headers, JournalEntry& entry) const;
  std::string pack_rules(const Verdict& verdict, const MatchedValues& values, EntryId id,
                         JournalBatch& batch);
  KnownRule introduce(const Rule& rule, EntryId id, JournalBatch& batch) const;

  std::shared_ptr<const LoadedConfig> config_;
  EntryId first_id_;
  std::unordered_map<const Rule*, KnownRule> known_;
  MatchedText matched_text_;
};

}  // namespace riddle
