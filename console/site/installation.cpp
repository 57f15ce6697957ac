#include "console/site/installation.h"

#include <malloc.h>

#include <condition_variable>

#include "store/journal/format.h"

namespace riddle::web {
namespace {

constexpr std::size_t kRowsAtOnce = 5000;

}  // namespace

Installation::Installation(const Settings& settings)
    : jobs(settings.path),
      snapshots_(settings, large_work),
      thread_([this](const std::stop_token& stop) { keep_fresh(stop); }) {}

// Each turn opens the journal anew: it may have been moved aside, or not have been there.
bool Installation::count_rows(const Settings& settings) {
  try {
    Database journal = open_journal(settings);
    const std::scoped_lock lock(tally_mutex_);
    return tally_.catch_up(journal, kRowsAtOnce);
  } catch (const Error&) {
    // The pages that need the journal say what is wrong with it.
    return true;
  }
}

bool Installation::read_tally(const Settings& settings,
                              const std::function<void(const JournalTally&)>& read) {
  const bool is_whole = count_rows(settings);
  const std::scoped_lock lock(tally_mutex_);
  read(tally_);
  return is_whole;
}

void Installation::keep_fresh(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  while (!stop.stop_requested()) {
    jobs.poll();
    const bool is_idle = count_rows(snapshot()->settings);
    // Parsing rules leaves many megabytes of small free blocks.
    if (is_idle) ::malloc_trim(0);
    pause.wait_for(lock, stop, std::chrono::milliseconds(is_idle ? 1000 : 1), [] { return false; });
  }
}

}  // namespace riddle::web
