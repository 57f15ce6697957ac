#include "daemon/reloader.h"

#include "base/strings.h"
#include "rules/rule_loader.h"

namespace riddle {
namespace {

// A change is loaded once the files have been still for one look, or after a few looks anyway.
constexpr std::chrono::milliseconds kBetweenLooks{150};
constexpr unsigned kMaxLooks = 4;

std::string describe(const Policy& policy) {
  return fmt::format("generation {}: {} from {}", policy.generation,
                     count_of(policy.matcher.rules().size(), "rule"),
                     join(policy.settings.rules, ", "));
}

std::vector<std::string> needing_restart(const Settings& running, const Settings& loaded) {
  std::vector<std::string> keys;
  if (loaded.listen != running.listen) keys.emplace_back("listen");
  if (loaded.threads != running.threads) keys.emplace_back("threads");
  return keys;
}

}  // namespace

Reloader::Reloader(PolicySource source, CurrentPolicy& policy, Log& log)
    : source_(std::move(source)), policy_(policy), log_(log) {
  const std::shared_ptr<const Policy> first = load(1);
  at_start_ = first->settings;
  policy_.set(first);
  log_.note(Log::Level::info, "loaded " + describe(*first));
}

Reloader::~Reloader() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Reloader::start() { thread_ = std::thread(&Reloader::run, this); }

void Reloader::request() {
  {
    const std::scoped_lock lock(mutex_);
    requested_ = true;
  }
  wake_.notify_one();
}

void Reloader::run() {
  for (bool owed = false;;) {
    {
      std::unique_lock lock(mutex_);
      wake_.wait_for(lock, kBetweenLooks, [&] { return requested_ || stopping_; });
      if (stopping_) return;
      owed |= std::exchange(requested_, false);
    }
    if (owed || is_due()) owed = !reload();
  }
}

bool Reloader::is_due() {
  const FileWatch::Snapshot before = std::exchange(seen_, watch_.snapshot());
  looks_since_change_ = seen_ == loaded_ ? 0 : looks_since_change_ + 1;
  return looks_since_change_ > 0 && (seen_ == before || looks_since_change_ >= kMaxLooks);
}

// False if a writer was in the way, and it must be tried again.
bool Reloader::reload() {
  const std::uint64_t running = policy_.get()->generation;
  const std::uint64_t writes = watch_.writes_seen();
  if (const std::string path = watch_.half_written(); !path.empty()) {
    if (!std::exchange(told_of_writer_, true)) {
      log_.note(Log::Level::info, path + " is still being written; the reload waits");
    }
    return false;
  }
  told_of_writer_ = false;
  looks_since_change_ = 0;
  try {
    const std::shared_ptr<const Policy> next = load(running + 1);
    if (watch_.writes_seen() != writes) return false;
    policy_.set(next);
    log_.note(Log::Level::info, "reloaded " + describe(*next));
    for (const std::string& key : needing_restart(at_start_, next->settings)) {
      log_.note(Log::Level::warning, fmt::format("the change of \"{}\" needs a restart", key));
    }
  } catch (const std::exception& error) {
    if (watch_.writes_seen() != writes) return false;
    log_.note(Log::Level::error,
              fmt::format("{}\nreload failed; generation {} keeps running", error.what(), running));
  }
  return true;
}

std::shared_ptr<const Policy> Reloader::load(std::uint64_t generation) {
  while (true) {
    loaded_ = watch_.snapshot();
    LoadReport report;
    Settings settings;
    if (!source_.settings_path.empty()) {
      report.files.push_back(source_.settings_path);
      settings = load_settings(source_.settings_path, report.diagnostics);
    }
    source_.adjust(settings);
    report.files.insert(report.files.end(), settings.rules.begin(), settings.rules.end());
    std::vector<RuleSet> sets;
    if (watch_.watches_all(report.files)) {
      for (const std::string& path : settings.rules) sets.push_back(load_rules(path, report));
    }
    // A file must be watched before it is read, or a change in between would be missed.
    if (!watch_.watches_all(report.files)) {
      for (const auto& [path, state] : loaded_) report.files.push_back(path);
      watch_.watch(report.files);
      continue;
    }
    report.diagnostics.throw_if_errors();
    watch_.watch(report.files);
    std::erase_if(loaded_, [&](const auto& file) { return !watch_.watches_all({file.first}); });
    return std::make_shared<Policy>(std::move(settings), std::move(sets), generation);
  }
}

}  // namespace riddle
