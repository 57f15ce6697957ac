#include "daemon/reload/reloader.h"

#include <malloc.h>

#include <algorithm>
#include <array>

#include "base/interruption.h"
#include "base/strings.h"
#include "config/site/site_rules.h"
#include "daemon/systemd.h"
#include "rules/file/sender_list_loader.h"

namespace riddle {
namespace {

// A change is loaded once the files have been still for one poll, or after a few polls anyway.
constexpr std::chrono::milliseconds kPollInterval{150};
constexpr unsigned kMaxPolls = 4;
// After so many, a load runs to its end; else files that never rest would never be loaded.
constexpr unsigned kMaxTimesOvertaken = 5;
constexpr std::chrono::seconds kRetryInterval{1};

// Whether the machine was short of something, and the files may be sound.
bool is_shortage(const Error& error) {
  using enum std::errc;
  return std::ranges::any_of(
      std::array{too_many_files_open, too_many_files_open_in_system, not_enough_memory,
                 resource_unavailable_try_again, io_error, static_cast<std::errc>(ESTALE)},
      [&](std::errc code) { return error.is_caused_by(code); });
}

bool has_learned_file(const LoadedConfig& config, const Settings& settings) {
  return std::ranges::any_of(config.matcher.sets(), [&](const RuleSet& set) {
    return is_learned_file(settings, set.path);
  });
}

std::string describe(const LoadedConfig& config) {
  std::vector<std::string> paths;
  for (const RuleSet& set : config.matcher.sets()) paths.push_back(set.path);
  const bool lacks_one =
      uses_learned_file(config.settings) && !has_learned_file(config, config.settings);
  const std::string others = describe_policies(config.settings, config.sender_lists.size());
  return fmt::format("generation {}: {} from {}{}{}", config.load_number,
                     count_of(config.matcher.rules().size(), "rule"),
                     paths.empty() ? "no file" : join(paths, ", "),
                     others.empty() ? "" : "; " + others,
                     lacks_one ? "; nothing is learned yet" : "");
}

// The learned file may be missing at first, but once it has run, its loss is a fault.
std::vector<std::string> files_to_load(const Settings& settings, const LoadedConfig* running) {
  if (running == nullptr || !has_learned_file(*running, settings))
    return present_rule_files(settings);
  std::vector<std::string> paths = all_rule_files(settings);
  std::erase_if(paths, [&](const std::string& path) {
    return is_missing(path) && is_consoles_file(settings, path);
  });
  return paths;
}

std::vector<std::string> files_named_in(const Settings& settings) {
  std::vector<std::string> paths = all_rule_files(settings);
  paths.insert(paths.end(), settings.lists_of_policies.begin(), settings.lists_of_policies.end());
  if (!settings.sender_lists.empty()) paths.push_back(settings.sender_lists + "/");
  if (const ConsolePaths console(settings.state); settings.console)
    paths.insert(paths.end(), {console.lists() + "/", console.vetoes()});
  return paths;
}

void leave_out_console(Settings& settings) {
  const auto is_consoles = [&](const std::string& path) {
    return is_consoles_file(settings, path);
  };
  std::erase_if(settings.rules, is_consoles);
  for (PolicySettings& policy : settings.policies) {
    if (policy.rules) std::erase_if(*policy.rules, is_consoles);
  }
  settings.console.reset();
}

// One user's typing error must not hold up all other changes, or keep the daemon from starting.
SenderLists lists_or_last_good(std::span<const SenderListFile> files, const LoadedConfig* running,
                               Diagnostics& faults) {
  SenderLists lists;
  for (const SenderListFile& file : files) {
    const std::size_t errors = faults.errors();
    SenderList list = read_sender_list(file, faults);
    const OwnedLists* old = running == nullptr ? nullptr : running->sender_lists.of(file.owner);
    if (old != nullptr && faults.errors() > errors) {
      const auto same = std::ranges::find(*old, file.path, &SenderList::path);
      if (same != old->end()) list = *same;
    }
    lists.add(file.owner, std::move(list));
  }
  return lists;
}

// Throws them if the machine was only short of something.
std::string text_of_lasting(const Diagnostics& faults) {
  try {
    faults.throw_if_errors();
    return {};
  } catch (const Error& error) {
    if (is_shortage(error)) throw;
    return error.what();
  }
}

std::vector<std::string_view> needing_restart(const Settings& running, const Settings& loaded) {
  std::vector<std::string_view> keys = changes_needing_restart(running, loaded);
  if (running.process.engine == EngineKind::libmilter &&
      running.limits.idle != loaded.limits.idle) {
    keys.emplace_back("idle_seconds");
  }
  return keys;
}

}  // namespace

Settings ConfigSource::load(Diagnostics& diagnostics) const {
  Settings settings =
      settings_path.empty() ? Settings{} : load_settings(settings_path, diagnostics);
  adjust(settings);
  return settings;
}

Reloader::Reloader(ConfigSource source, Settings at_start, Site& site, Log& log)
    : source_(std::move(source)),
      at_start_(std::move(at_start)),
      site_(site),
      log_(log),
      watch_(is_sender_list_name) {
  const Interruptible only_regular_files([] { return false; });
  site_.config.set(load());
  log_.note(Log::Level::info, "loaded " + describe(*site_.config.get()));
  tell_of_faults(*site_.config.get());
  // Else the memory that compiling took stays with the process.
  ::malloc_trim(0);
}

Reloader::~Reloader() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Reloader::start() {
  notify_ready(describe(*site_.config.get()));
  thread_ = std::thread(&Reloader::run, this);
}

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
      wake_.wait_for(lock, kPollInterval, [&] { return requested_ || stopping_; });
      if (stopping_) return;
      owed |= std::exchange(requested_, false);
    }
    if (!owed && !is_due()) continue;
    owed = !reload();
    // Else the memory of the old rules stays with the process.
    ::malloc_trim(0);
  }
}

bool Reloader::is_due() {
  const FileWatch::Snapshot before = std::exchange(seen_, watch_.snapshot());
  polls_since_change_ = seen_ == loaded_ ? 0 : polls_since_change_ + 1;
  if (retry_at_ && std::chrono::steady_clock::now() >= *retry_at_) return true;
  return polls_since_change_ > 0 && (seen_ == before || polls_since_change_ >= kMaxPolls);
}

// False if a writer was in the way, and it must be tried again.
bool Reloader::reload() {
  const std::uint64_t writes = watch_.writes_seen();
  if (const std::string path = watch_.half_written(); !path.empty()) {
    if (!std::exchange(told_of_writer_, true)) {
      log_.note(Log::Level::info, path + " is still being written; the reload waits");
    }
    return false;
  }
  told_of_writer_ = false;
  polls_since_change_ = 0;
  notify_reloading();
  std::shared_ptr<const LoadedConfig> next;
  std::string fault;
  bool passing = false;
  bool overtaken = false;
  try {
    const Interruptible while_loading([this] { return must_give_way(); });
    next = load();
  } catch (const Interrupted&) {
    overtaken = true;
  } catch (const Error& error) {
    fault = error.what();
    passing = is_shortage(error);
  } catch (const std::exception& error) {
    fault = error.what();
    passing = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  }
  times_overtaken_ = overtaken ? times_overtaken_ + 1 : 0;
  // A list that was named just now has not been looked at before.
  const bool undisturbed =
      !overtaken && watch_.writes_seen() == writes && watch_.half_written().empty();
  if (undisturbed && next) install(next);
  if (undisturbed && !next) keep_running(fault, passing);
  notify_ready(describe(*site_.config.get()) +
               (site_.last_reload_failed ? "; the last reload failed" : ""));
  return undisturbed;
}

bool Reloader::must_give_way() {
  if (const std::scoped_lock lock(mutex_); stopping_) return true;
  if (times_overtaken_ == kMaxTimesOvertaken || watch_.snapshot() == loaded_) return false;
  log_.note(Log::Level::info, "a file has changed again; the reload starts over");
  return true;
}

void Reloader::install(const std::shared_ptr<const LoadedConfig>& next) {
  retry_at_.reset();
  site_.config.set(next);
  tell_of_faults(*next);
  log_.note(Log::Level::info, "reloaded " + describe(*next));
  for (const std::string_view key : needing_restart(at_start_, next->settings)) {
    log_.note(Log::Level::warning, fmt::format("the change of \"{}\" needs a restart", key));
  }
}

void Reloader::tell_of_faults(const LoadedConfig& config) {
  site_.last_reload_failed = !config.faults_in_lists.empty() || !config.fault_in_console.empty();
  if (site_.last_reload_failed) ++site_.failed_reloads;
  if (!config.fault_in_console.empty()) {
    log_.note(Log::Level::error,
              config.fault_in_console + "\nrunning without the console's rules, lists and vetoes");
  }
  if (config.faults_in_lists.empty()) return;
  log_.note(Log::Level::error,
            config.faults_in_lists +
                "\nreload failed for these sender lists; each keeps its last good entries");
}

void Reloader::keep_running(const std::string& fault, bool may_pass) {
  const bool is_known = std::exchange(retry_at_, std::nullopt) && may_pass;
  if (may_pass) retry_at_ = std::chrono::steady_clock::now() + kRetryInterval;
  if (is_known) return;
  ++site_.failed_reloads;
  site_.last_reload_failed = true;
  log_.note(Log::Level::error, fmt::format("{}\nreload failed; generation {} keeps running{}",
                                           fault, site_.config.get()->load_number,
                                           may_pass ? ", and it is tried again" : ""));
}

// Nothing in the console's files may keep the daemon from starting. Once they have run, a fault in
// them is met like any other: the last good rules stay.
std::shared_ptr<const LoadedConfig> Reloader::load() {
  try {
    return load_files("");
  } catch (const Error& error) {
    const std::shared_ptr<const LoadedConfig> running = site_.config.get();
    const bool may_do_without =
        running ? !running->fault_in_console.empty() : at_start_.console.has_value();
    if (!may_do_without || is_shortage(error)) throw;
    return load_files(error.what());
  }
}

std::shared_ptr<const LoadedConfig> Reloader::load_files(const std::string& fault_in_console) {
  while (true) {
    loaded_ = watch_.snapshot();
    LoadReport report;
    Settings settings = source_.load(report.diagnostics);
    if (!source_.settings_path.empty()) report.files.push_back(source_.settings_path);
    std::ranges::copy(files_named_in(settings), std::back_inserter(report.files));
    if (!fault_in_console.empty()) leave_out_console(settings);
    std::vector<RuleSet> sets;
    std::vector<SenderListFile> list_files;
    if (watch_.watches_all(report.files)) {
      for (const std::string& path : files_to_load(settings, site_.config.get().get())) {
        sets.push_back(load_site_file(settings, path, report));
      }
      list_files = find_site_lists(settings, report);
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
    Diagnostics of_lists;
    SenderLists lists = lists_or_last_good(list_files, site_.config.get().get(), of_lists);
    auto config = std::make_shared<LoadedConfig>(std::move(settings), std::move(sets),
                                                 site_.config.get().get(), std::move(lists));
    config->faults_in_lists = text_of_lasting(of_lists);
    config->fault_in_console = fault_in_console;
    for (const RuleSet& set : config->matcher.sets()) {
      config->written_at[set.path] = loaded_.at(set.path).written_at;
      if (is_learned_file(config->settings, set.path)) {
        config->learned_checksum = report.checksums.at(set.path);
      }
    }
    return config;
  }
}

}  // namespace riddle
