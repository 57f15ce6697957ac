#include "cli/output/publishing.h"

#include "base/strings.h"
#include "cli/command.h"
#include "cli/output/output.h"
#include "config/site/site_rules.h"
#include "rules/match/matcher.h"

namespace riddle {

const FleetSettings& require_fleet(const Settings& settings, const std::string& path) {
  if (!settings.fleet) {
    fail_at(path, "\"fleet\" is missing; add \"fleet: {{redis: redis://127.0.0.1:6379}}\"");
  }
  return *settings.fleet;
}

std::string published_text(const PublishResult& published) {
  return fmt::format("{} as the fleet's generation {}: {}.",
                     published.is_new ? "Published" : "Already published",
                     published.publication.number, count_of(published.publication.rules, "rule"));
}

int publish_change(const StateLock& lock, const Settings& settings) {
  if (!settings.fleet) return kSuccess;
  try {
    tell(published_text(publish(lock, settings, *settings.fleet)));
    return kSuccess;
  } catch (const Error& error) {
    tell(
        fmt::format("{}\nThe rules are in place here, but not published. If this is the trainer, "
                    "mend the cause and run `riddle publish`.",
                    error.what()));
    return kFailure;
  }
}

bool daemon_can_load(const Settings& settings) {
  try {
    require_loadable(settings);
    return true;
  } catch (const Error& error) {
    tell(error.what());
    tell("The daemon cannot load these rules, and keeps those that it has until that is mended.");
    return false;
  }
}

}  // namespace riddle
