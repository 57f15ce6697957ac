// Takes the messages' reports from the threads that serve mail, and has them stored in batches.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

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
  void add(MessageReport report) override;
  std::string release_key() const override;
  JournalFigures figures() const;

 private:
  void enqueue(MessageReport report);
  void run();
  void publish();

  const Site& site_;
  DraftWriter drafts_;
  JournalKeeper keeper_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<NumberedReport> queue_;
  std::size_t queued_bytes_ = 0;
  EntryId last_id_ = 0;
  /// For want of room in the queue.
  JournalLosses dropped_;
  bool is_idle_ = false;
  bool has_hold_ = false;
  bool stopping_ = false;
  /// As the keeper last had them.
  std::string release_key_;
  JournalFigures figures_;
  std::thread thread_;
};

}  // namespace riddle
