#include "store/fleet/follower.h"

#include "base/yaml/yaml.h"
#include "config/site_rules.h"
#include "store/generations/history.h"

namespace riddle {
namespace {

using Kind = FleetProblem::Kind;

constexpr std::chrono::seconds kBetweenTries{5};

// Through the history, so that a file that was learned or edited here is not lost.
void install(const StateLock& lock, const Settings& settings, const PublishedRules& offered) {
  const auto& [publication, rules] = offered;
  const std::string& path = settings.retrain.output;
  const std::size_t count = count_working_rules(rules, path);
  if (is_missing(path) || read_file(path, kMaxYamlMegabytes) != rules) {
    const auto published = static_cast<std::time_t>(publication.published);
    History(settings.state, path)
        .install(lock, rules, {.origin = "fleet", .trained_until = published, .rules = count},
                 settings.retrain.keep);
  }
  write_last_publication(lock, settings.state, publication);
}

}  // namespace

Follower::Look Follower::look(FleetStore& store, const Settings& settings) {
  try {
    return follow(store, settings);
  } catch (const RedisError&) {
    throw;
  } catch (const Error& error) {
    return {.problem = {{Kind::refused, error.what()}}};
  }
}

Follower::Look Follower::follow(FleetStore& store, const Settings& settings) {
  const Publication offered = store.publication();
  if (!uses_learned_file(settings)) fail("{}", kLearnedFileUnused);
  if (offered.number == 0) {
    return {
        .problem = {{Kind::empty, "Redis holds no rules; run `riddle publish` on the trainer"}}};
  }
  // Read each time, because `publish` writes it too if this machine is the trainer.
  const Publication last = read_last_publication(settings.state);
  if (!is_missing(settings.retrain.output)) {
    if (offered == last) return {};
    if (offered.is_older_than(last)) {
      return {.problem = {{Kind::outdated,
                           fmt::format("Redis has gone back from generation {} to {}; run `riddle "
                                       "publish` on the trainer",
                                       last.number, offered.number)}}};
    }
  }
  if (offered == refused_ && Clock::now() < try_again_at_) throw Error(refusal_);

  const StateLock lock(settings.state);
  try {
    install(lock, settings, store.published_rules());
  } catch (const RedisError&) {
    throw;
  } catch (const Error& error) {
    refused_ = offered;
    refusal_ = fmt::format("generation {} is refused: {}", offered.number, error.what());
    try_again_at_ = Clock::now() + kBetweenTries;
    throw Error(refusal_);
  }
  return {.installed = true};
}

}  // namespace riddle
