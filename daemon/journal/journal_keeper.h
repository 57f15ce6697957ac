// The daemon's work on the journal: storing what messages report, and pruning. It waits for the
// disk and for locks, throws nothing, and is for one thread.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "daemon/journal/entry_maker.h"
#include "daemon/observe/log.h"
#include "daemon/observe/metrics.h"
#include "store/journal/losses.h"

namespace riddle {

class JournalKeeper {
 public:
  explicit JournalKeeper(Log& log) : log_(log) {}

  /// Opens the journal of these settings, if it is not open, or closes one that they do not have.
  void follow(std::shared_ptr<const LoadedConfig> config);
  /// Settles every receipt.
  void store(std::span<const QueuedReport> reports);
  /// Returns whether there is more to prune.
  bool tidy();
  void count(const JournalLosses& losses);

  const std::string& release_key() const { return release_key_; }
  const JournalFigures& figures() const { return figures_; }

 private:
  struct OpenJournal {
    JournalPaths paths;
    JournalSettings settings;
    Database database;
  };

  void store_small_copies(std::span<const QueuedReport> reports, const OpenJournal& journal,
                          JournalBatch& batch, JournalLosses& losses);
  void store_one(const QueuedReport& report, OpenJournal& journal, JournalBatch& batch,
                 JournalLosses& losses);

  Log& log_;
  std::shared_ptr<const LoadedConfig> config_;
  std::optional<OpenJournal> journal_;
  /// Why it is not open.
  std::string fault_;
  std::optional<EntryMaker> maker_;
  /// Kept for its memory.
  Bundle bundle_;
  std::chrono::steady_clock::time_point next_sweep_;
  std::string release_key_;
  JournalFigures figures_;
};

}  // namespace riddle
