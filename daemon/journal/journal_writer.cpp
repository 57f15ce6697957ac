#include "daemon/journal/journal_writer.h"

#include <utility>

namespace riddle {
namespace {

// A commit costs as much as dozens of rows, so under load they wait for each other. A hold does
// not.
constexpr std::chrono::milliseconds kBetweenBatches{50};
constexpr std::chrono::seconds kBetweenIdleLooks{1};
constexpr std::size_t kMaxQueuedBytes = 64 << 20;

std::size_t bytes_in(const MessageReport& report) {
  constexpr std::size_t kOfReport = 2000;
  constexpr std::size_t kOfRecipient = 100;
  std::size_t bytes = report.matched.bytes() + (report.copy ? report.copy->rest.capacity() : 0);
  for (const Judgement& one : report.judgements)
    bytes += kOfReport + kOfRecipient * one.recipients.size();
  return bytes;
}

}  // namespace

JournalWriter::JournalWriter(const Site& site, Log& log) : site_(site), keeper_(log) {
  // A released message may be the first to come.
  keeper_.follow(site_.config.get());
  publish();
  thread_ = std::thread(&JournalWriter::run, this);
}

JournalWriter::~JournalWriter() {
  drafts_.stop();
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void JournalWriter::add(MessageReport report) {
  if (!report.copy || !report.copy->start) return enqueue(std::move(report));
  drafts_.after_appends([this, shared = std::make_shared<MessageReport>(std::move(report))] {
    enqueue(std::move(*shared));
  });
}

void JournalWriter::enqueue(MessageReport report) {
  const EntryId now = id_for_now();
  const std::scoped_lock lock(mutex_);
  if (queued_bytes_ > kMaxQueuedBytes) {
    ++(report.receipt ? dropped_.holds : dropped_.rows);
    if (report.receipt) report.receipt->settle(HoldReceipt::State::failed);
    return;
  }
  queued_bytes_ += bytes_in(report);
  has_hold_ |= report.receipt != nullptr;
  // Ids follow a clock that is set far back.
  last_id_ = now > last_id_ || now < last_id_ - kIdsPerSecond ? now : last_id_ + 1;
  queue_.push_back({last_id_, std::move(report)});
  if (std::exchange(is_idle_, false) || has_hold_) wake_.notify_one();
}

void JournalWriter::run() {
  std::vector<NumberedReport> batch;
  for (bool has_more_to_prune = true, is_last = false; !is_last;) {
    JournalLosses dropped;
    {
      std::unique_lock lock(mutex_);
      if (!has_more_to_prune) {
        wake_.wait_for(lock, kBetweenBatches, [this] { return has_hold_ || stopping_; });
        is_idle_ = true;
        wake_.wait_for(lock, kBetweenIdleLooks, [this] { return !queue_.empty() || stopping_; });
      }
      is_idle_ = has_hold_ = false;
      is_last = stopping_;
      batch.swap(queue_);
      queued_bytes_ = 0;
      std::swap(dropped, dropped_);
    }
    keeper_.follow(batch.empty() ? site_.config.get() : batch.back().report.config);
    keeper_.store(batch);
    batch.clear();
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
