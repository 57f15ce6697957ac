#include "daemon/journal/journal_keeper.h"

#include <algorithm>

#include "daemon/journal/draft_writer.h"
#include "store/journal/retention.h"

namespace riddle {
namespace {

constexpr std::chrono::hours kBetweenSweeps{1};
// One message must not push all others out.
constexpr std::size_t kLargestPlainCopyIsOneIn = 4;
// A bundle is read and pruned whole.
constexpr std::size_t kMaxBundleBytes = 1 << 20;
constexpr std::size_t kLargestBundleIsOneIn = 32;

bool is_hold(const QueuedReport& report) { return report.receipt != nullptr; }

std::unique_ptr<CopyFile> write_copy(const QueuedReport& report, const JournalPaths& paths,
                                     std::size_t room) {
  if (!report.end_of_copy) fail("a part of a message was past limits.packet_bytes");
  if (is_hold(report) && report.receipt->state() != HoldReceipt::State::open)
    fail("a message has waited too long for the disk");
  const std::string_view rest = *report.end_of_copy;
  std::unique_ptr<CopyFile> file =
      report.draft ? DraftWriter::take_file(*report.draft) : std::make_unique<CopyFile>(paths);
  if (size_on_disk(file->size() + rest.size()) > room) {
    fail<NoRoom>("{}; raise journal.max_size",
                 is_hold(report) ? "held mail has filled its room" : "a message is too large");
  }
  file->append(rest);
  file->finish_as(paths.copy(report.id), is_hold(report));
  return file;
}

}  // namespace

void JournalKeeper::follow(std::shared_ptr<const LoadedConfig> config) {
  const bool is_new = config != config_;
  config_ = std::move(config);
  if (is_new) maker_.reset();
  const Settings& settings = config_->settings;
  const JournalPaths paths(settings);
  if (journal_ && (!settings.journal || journal_->paths.folder != paths.folder ||
                   journal_->database.has_moved())) {
    journal_.reset();
    maker_.reset();
  }
  if (!settings.journal || (journal_ && !is_new)) return;
  try {
    if (!journal_) {
      journal_.emplace(OpenJournal{paths, *settings.journal, create_journal(paths)});
      // Only at the start is no message on its way in.
      remove_stray_copies(paths, 0, release_key_.empty());
      add_losses(paths, {});
    }
    journal_->settings = *settings.journal;
    bound_log(journal_->database, journal_->settings);
    release_key_ = read_release_key(paths);
  } catch (const std::exception& error) {
    journal_.reset();
    maker_.reset();
    if (fault_ != error.what())
      log_.note(Log::Level::error, fmt::format("the journal cannot be opened: {}", error.what()));
    fault_ = error.what();
  }
}

void JournalKeeper::store(std::span<const QueuedReport> reports) {
  if (reports.empty()) return;
  const std::size_t holds = std::ranges::count_if(reports, is_hold);
  JournalLosses losses;
  HoldReceipt::State result = HoldReceipt::State::safe;
  try {
    if (!journal_) throw Error(fault_);
    JournalBatch batch(journal_->database, journal_->paths, holds > 0);
    store_small_copies(reports, *journal_, batch, losses);
    for (const QueuedReport& one : reports) store_one(one, *journal_, batch, losses);
    batch.commit();
  } catch (const std::exception& error) {
    maker_.reset();
    result = HoldReceipt::State::failed;
    losses = {.rows = reports.size() - holds, .holds = holds, .cause = error.what()};
  }
  count(losses);
  for (const QueuedReport& one : reports) {
    if (is_hold(one)) one.receipt->settle(result);
  }
}

void JournalKeeper::store_small_copies(std::span<const QueuedReport> reports,
                                       const OpenJournal& journal, JournalBatch& batch,
                                       JournalLosses& losses) {
  const std::size_t limit =
      std::min(kMaxBundleBytes, journal.settings.max_size / kLargestBundleIsOneIn);
  bundle_.clear();
  for (const QueuedReport& one : reports) {
    if (one.end_of_copy && !one.draft && !is_hold(one)) bundle_.add(one.id, *one.end_of_copy);
    if (bundle_.size() == 0 || (bundle_.size() < limit && &one != &reports.back())) continue;
    std::unique_ptr<CopyFile> file;
    try {
      file = bundle_.write(journal.paths);
    } catch (const Error& error) {
      losses.cause = error.what();
      losses.copies += bundle_.places().size();
    }
    if (file) batch.add_bundle(bundle_, std::move(file));
    bundle_.clear();
  }
}

// A hold that fails has no row here: the message then reports its 451.
void JournalKeeper::store_one(const QueuedReport& report, OpenJournal& journal, JournalBatch& batch,
                              JournalLosses& losses) {
  const bool holds = is_hold(report);
  const std::size_t for_held = room_for_held_mail(journal.settings);
  const std::size_t room =
      holds ? for_held - std::min(for_held, measure_journal(journal.database).held_bytes)
            : journal.settings.max_size / kLargestPlainCopyIsOneIn;
  std::unique_ptr<CopyFile> file;
  try {
    if (holds || report.draft) file = write_copy(report, journal.paths, room);
  } catch (const Error& error) {
    losses.cause = error.what();
    ++(holds ? losses.holds : losses.copies);
    const bool is_full = dynamic_cast<const NoRoom*>(&error) != nullptr;
    if (holds)
      return report.receipt->settle(is_full ? HoldReceipt::State::full
                                            : HoldReceipt::State::failed);
  }
  if (file) batch.add_file(report.id, std::move(file), holds);
  if (!maker_ || !maker_->serves(*report.config, report.id))
    maker_.emplace(report.config, report.id);
  maker_->add(report, batch);
}

bool JournalKeeper::tidy() {
  if (!journal_) return false;
  auto& [paths, settings, database] = *journal_;
  try {
    const bool has_more = prune(database, paths, settings, [this](const JournalEntry& entry) {
      ++figures_.expired_holds;
      log_.note(Log::Level::warning,
                fmt::format("a held message has expired unreleased: {}; queue id {}",
                            describe(entry), entry.queue_id));
    });
    const JournalSize size = measure_journal(database);
    figures_.bytes = size.bytes;
    figures_.held_messages = size.held_messages;
    if (const auto now = std::chrono::steady_clock::now(); !has_more && now >= next_sweep_) {
      next_sweep_ = now + kBetweenSweeps;
      remove_leftovers(database, paths, settings);
    }
    return has_more;
  } catch (const std::exception& error) {
    log_.complain(fmt::format("the journal cannot be pruned: {}", error.what()));
    return false;
  }
}

void JournalKeeper::count(const JournalLosses& losses) {
  if (!losses.any()) return;
  figures_.lost_rows += losses.rows;
  figures_.lost_copies += losses.copies;
  add_losses(JournalPaths(config_->settings), losses);
  log_.complain(fmt::format("the journal could not take {}: {}", describe(losses), losses.cause));
}

}  // namespace riddle
