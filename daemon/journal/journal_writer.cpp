#include "daemon/journal/journal_writer.h"

#include <utility>

namespace riddle {
namespace {

// A commit costs as much as dozens of rows, so under load they wait for each other: for this long,
// or until they have this size. A hold does not.
constexpr std::chrono::milliseconds kBetweenBatches{100};
constexpr std::size_t kFullBatchBytes = 512 << 10;
constexpr std::chrono::seconds kBetweenIdleLooks{1};
constexpr std::size_t kMaxQueuedBytes = 64 << 20;

}  // namespace

JournalWriter::JournalWriter(const Site& site, Log& log) : site_(site), keeper_(log) {
  // A released message may be the first to come.
  keeper_.follow(site_.config.get());
  publish();
  thread_ = std::thread(&JournalWriter::run, this);
}

JournalWriter::~JournalWriter() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void JournalWriter::add(const MessageReport& report) {
  const EntryId now = id_for_now();
  const std::scoped_lock lock(mutex_);
  if (queue_->bytes() > kMaxQueuedBytes) {
    ++(report.receipt ? dropped_.holds : dropped_.rows);
    if (report.receipt) report.receipt->settle(HoldReceipt::State::failed);
    return;
  }
  // Ids follow a clock that is set far back.
  last_id_ = now > last_id_ || now < last_id_ - kIdsPerSecond ? now : last_id_ + 1;
  queue_->add(last_id_, report);
  is_batch_due_ |= report.receipt != nullptr || queue_->bytes() >= kFullBatchBytes;
  if (std::exchange(is_idle_, false) || is_batch_due_) wake_.notify_one();
}

void JournalWriter::run() {
  for (bool has_more_to_prune = true, is_last = false; !is_last;) {
    ReportBatch* batch = nullptr;
    JournalLosses dropped;
    {
      std::unique_lock lock(mutex_);
      if (!has_more_to_prune) {
        wake_.wait_for(lock, kBetweenBatches, [this] { return is_batch_due_ || stopping_; });
        is_idle_ = true;
        wake_.wait_for(lock, kBetweenIdleLooks,
                       [this] { return !queue_->reports().empty() || stopping_; });
      }
      is_idle_ = is_batch_due_ = false;
      is_last = stopping_;
      batch = std::exchange(queue_, &batches_[queue_ == batches_.data() ? 1 : 0]);
      std::swap(dropped, dropped_);
    }
    keeper_.follow(batch->reports().empty() ? site_.config.get() : batch->reports().back().config);
    keeper_.store(batch->reports());
    batch->clear();
    dropped.cause = "it has fallen too far behind";
    keeper_.count(dropped);
    publish();
    has_more_to_prune = !is_last && keeper_.tidy();
    publish();
  }
}

void JournalWriter::publish() {
  const std::scoped_lock lock(mutex_);
  release_key_ = keeper_.release_key();
  figures_ = keeper_.figures();
}

std::string JournalWriter::release_key() const {
  const std::scoped_lock lock(mutex_);
  return release_key_;
}

JournalFigures JournalWriter::figures() const {
  const std::scoped_lock lock(mutex_);
  return figures_;
}

}  // namespace riddle
