// Takes the messages' reports from the threads that serve mail, and has them stored in batches.
#pragma once

#include <array>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "daemon/decide/site.h"
#include "daemon/journal/draft_writer.h"
#include "daemon/journal/journal_keeper.h"

namespace riddle {

/// It follows the site's settings, and does nothing while those have no journal.
class JournalWriter : public JournalSink {
 public:
  /// The site must have a config. Both must outlive the writer.
  JournalWriter(const Site& site, Log& log);
  /// Stores what it still has.
  ~JournalWriter() override;

  std::unique_ptr<CopyDraft> open_draft(const Settings& settings) override {
    return drafts_.open(settings);
  }
  void add(const MessageReport& report) override;
  std::string release_key() const override;
  JournalFigures figures() const;

 private:
  void run();
  void publish();

  const Site& site_;
  DraftWriter drafts_;
  JournalKeeper keeper_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  /// One fills while the other is stored.
  std::array<ReportBatch, 2> batches_;
  ReportBatch* queue_ = batches_.data();
  EntryId last_id_ = 0;
  /// For want of room in the queue.
  JournalLosses dropped_;
  bool is_idle_ = false;
  bool is_batch_due_ = false;
  bool stopping_ = false;
  /// As the keeper last had them.
  std::string release_key_;
  JournalFigures figures_;
  std::thread thread_;
};

}  // namespace riddle
