#include "base/hash.h"
#include "base/yaml/yaml.h"
#include "console/doctor/checks.h"
#include "store/fleet/fleet_store.h"

namespace riddle {

void check_fleet(const Settings& settings, const CheckReport& report) {
  if (!settings.fleet) return;
  Publication offered;
  try {
    offered = FleetStore(*settings.fleet).publication();
  } catch (const RedisError& error) {
    report.problem(error.what(), "see that Redis runs, and compare \"fleet\" with its settings");
    return;
  }
  const std::string& path = settings.retrain.output;
  if (offered.number == 0) {
    report.warning("Redis holds no rules", "on the trainer: riddle publish");
  } else if (!is_missing(path) &&
             checksum_of(read_text_file(path, kMaxYamlMegabytes)) == offered.checksum) {
    report.ok(fmt::format("{} is the fleet's generation {}", path, offered.number));
  } else if (read_last_publication(settings.state) == offered) {
    report.problem(fmt::format("{} has changed since generation {}", path, offered.number),
                   "on the trainer: riddle publish; on a node, delete it and it is fetched again");
  } else {
    report.problem(fmt::format("this machine has not taken generation {}", offered.number),
                   "see the daemon's log; any filter in its unit must allow Redis's address");
  }
}

}  // namespace riddle
