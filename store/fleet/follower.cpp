#include "store/fleet/follower.h"

#include "base/yaml/yaml.h"
#include "config/site/site_rules.h"
#include "store/generations/history.h"

namespace riddle {
namespace {

using Kind = FleetProblem::Kind;

constexpr std::chrono::seconds kBetweenTries{5};

// Through the history, so that a file that was learned or edited here is not lost.
void install(const StateLock& lock, const Settings& settings, const PublishedRules& offered) {
  const auto& [publication, rules] = offered;
  const std::string& path = settings.retrain.output;
  if (!offered.is_whole()) {
    fail("the rules in {} are damaged: they do not have their checksum", settings.fleet->redis.url);
  }
  const std::size_t count = count_working_rules(rules, path);
  if (is_missing(path) || read_file(path, kMaxYamlMegabytes) != rules) {
    const auto published = static_cast<std::time_t>(publication.published);
    History(settings.state, path)
        .install(lock, rules, {.origin = "fleet", .trained_until = published, .rules = count},
                 settings.retrain.keep);
  }
  write_last_publication(lock, settings.state, publication);
}

Follower::PollResult stopped_by(Kind kind, std::string text) {
  return {.problem = {{kind, std::move(text)}}};
}

}  // namespace

Follower::PollResult Follower::poll(FleetStore& store, const Settings& settings,
                                    const Publication& last) {
  try {
    return follow(store, settings, last);
  } catch (const UnreadableRecord& error) {
    return stopped_by(Kind::refused, error.what());
  }
}

Follower::PollResult Follower::follow(FleetStore& store, const Settings& settings,
                                      const Publication& last) {
  const Publication offered = store.publication();
  if (!uses_learned_file(settings))
    return stopped_by(Kind::refused, std::string(kLearnedFileUnused));
  if (offered.number == 0) {
    return stopped_by(Kind::empty, "Redis holds no rules; run `riddle publish` on the trainer");
  }
  if (!is_missing(settings.retrain.output)) {
    if (offered == last) return {};
    if (offered.is_older_than(last)) {
      return stopped_by(
          Kind::outdated,
          fmt::format(
              "Redis has gone back from generation {} to {}; run `riddle publish` on the trainer",
              last.number, offered.number));
    }
  }
  if (offered == refused_ && Clock::now() < try_again_at_)
    return stopped_by(Kind::refused, refusal_);
  return fetch(store, settings, offered);
}

Follower::PollResult Follower::fetch(FleetStore& store, const Settings& settings,
                                     const Publication& offered) {
  std::optional<StateLock> lock;
  try {
    lock.emplace(settings.state);
  } catch (const Error& error) {
    return stopped_by(Kind::refused, error.what());
  }
  // If this machine is the trainer, `publish` may have ended since the poll began.
  if (!is_missing(settings.retrain.output) && read_last_publication(settings.state) == offered) {
    return {};
  }
  const PublishedRules fetched = store.published_rules();
  try {
    install(*lock, settings, fetched);
  } catch (const Error& error) {
    refused_ = offered;
    refusal_ = fmt::format("generation {} is refused: {}", offered.number, error.what());
    try_again_at_ = Clock::now() + kBetweenTries;
    return stopped_by(Kind::refused, refusal_);
  }
  return {.installed = fetched.publication};
}

}  // namespace riddle
