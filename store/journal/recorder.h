// Adds to the journal, a batch at a time. Failures throw Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "store/journal/bundle.h"

namespace riddle {

/// Nothing of it stays unless it is committed.
class JournalBatch {
 public:
  /// Only a batch that `holds` may have held copies, and it is on the disk once it is committed.
  JournalBatch(Database& database, const JournalPaths& paths, bool holds);

  /// The number by which entries from `id` on may name the rule, for `kRuleNumberLifetime`.
  std::int64_t number_of(const TriggeredRule& rule, EntryId id);
  /// The rules of each verdict are given apart from it, from `pack_rule`.
  void add(const JournalEntry& entry, std::span<const std::string> packed_rules);
  /// Before the entries whose copies it has.
  void add_bundle(const Bundle& bundle, std::unique_ptr<CopyFile> file);
  /// The file must be finished under the entry's name.
  void add_file(EntryId id, std::unique_ptr<CopyFile> file, bool is_held);
  void commit();

 private:
  Database& database_;
  const JournalPaths& paths_;
  bool holds_;
  SqlTransaction transaction_;
  std::vector<std::unique_ptr<CopyFile>> files_;
  /// By entry: its bundle, and its place in that.
  std::unordered_map<EntryId, std::pair<EntryId, PlaceInBundle>> bundled_;
};

constexpr EntryId kRuleNumberLifetime = 3600 * kIdsPerSecond;

/// What a file of so many bytes counts as.
std::size_t size_on_disk(std::size_t bytes);

}  // namespace riddle
