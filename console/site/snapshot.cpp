#include "console/site/snapshot.h"

#include <sys/stat.h>

#include <algorithm>

#include "config/site/site_rules.h"

namespace riddle::web {
namespace {

std::string stamp_of(const std::string& path) {
  struct stat file{};
  ::stat(path.c_str(), &file);
  return fmt::format("{} {} {}.{}", file.st_ino, file.st_size, file.st_ctim.tv_sec,
                     file.st_ctim.tv_nsec);
}

}  // namespace

bool Snapshot::is_vetoed(const Rule& rule, const RuleSet& set) const {
  return set.is_learned && std::ranges::count(vetoes, rule.id) != 0;
}

std::vector<RuleSet> Snapshot::sets_in_use() const {
  std::vector<RuleSet> in_use = sets;
  for (RuleSet& set : in_use)
    std::erase_if(set.rules, [&](const Rule& rule) { return is_vetoed(rule, set); });
  return in_use;
}

void Snapshot::require_sound() const {
  if (!faults.empty()) throw Error(faults);
}

std::shared_ptr<const Snapshot> SnapshotSource::current() {
  const std::scoped_lock lock(mutex_);
  const auto has_changed = [](const auto& file) { return stamp_of(file.first) != file.second; };
  if (!snapshot_ || std::ranges::any_of(stamps_, has_changed)) snapshot_ = load();
  return snapshot_;
}

void SnapshotSource::watch(const std::string& path) { stamps_.try_emplace(path, stamp_of(path)); }

RuleSet SnapshotSource::load_file(const std::string& path) {
  // The learned file takes long to parse, and most changes are to another.
  if (snapshot_ && is_learned_file(settings_, path) && earlier_stamps_[path] == stamps_[path]) {
    const auto known = std::ranges::find(snapshot_->sets, path, &RuleSet::path);
    if (known != snapshot_->sets.end()) return *known;
  }
  LoadReport report;
  const std::scoped_lock lock(large_work_);
  RuleSet set = load_rules(path, report);
  set.is_learned |= is_learned_file(settings_, path);
  for (const std::string& file : report.files) watch(file);
  report.diagnostics.throw_if_errors();
  return set;
}

std::shared_ptr<const Snapshot> SnapshotSource::load() {
  earlier_stamps_ = std::exchange(stamps_, {});
  auto snapshot = std::make_shared<Snapshot>();
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      std::ranges::copy(error.faults(), std::back_inserter(snapshot->faults));
    }
  };
  watch(settings_.path);
  attempt([&] {
    Settings settings = load_settings(settings_.path);
    if (!settings.console)
      fail_at(settings.path, "\"console\" is gone, so the daemon ignores what is changed here");
    settings_ = std::move(settings);
  });
  snapshot->settings = settings_;
  watch(ConsolePaths(settings_.state).vetoes());
  for (const std::string& path : all_rule_files(settings_)) watch(path);
  attempt([&] { snapshot->vetoes = read_vetoes(settings_); });
  for (const std::string& path : present_rule_files(settings_))
    attempt([&] { snapshot->sets.push_back(load_file(path)); });
  return snapshot;
}

}  // namespace riddle::web
