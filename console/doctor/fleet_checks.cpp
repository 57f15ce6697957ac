#include "base/yaml/yaml.h"
#include "console/doctor/checks.h"
#include "store/fleet/fleet_store.h"

namespace riddle {

void check_fleet(const Settings& settings, const Chart& chart) {
  if (!settings.fleet) return;
  Edition offered;
  try {
    offered = FleetStore(*settings.fleet).edition();
  } catch (const RedisError& error) {
    chart.problem(error.what(), "see that Redis runs, and compare \"fleet\" with its settings");
    return;
  }
  const std::string& path = settings.retrain.output;
  if (offered.number == 0) {
    chart.warning("Redis holds no rules", "on the trainer: riddle publish");
  } else if (!is_missing(path) &&
             checksum_of(read_text_file(path, kMaxYamlMegabytes)) == offered.checksum) {
    chart.ok(fmt::format("{} is the fleet's generation {}", path, offered.number));
  } else if (read_last_edition(settings.state) == offered) {
    chart.problem(fmt::format("{} has changed since generation {}", path, offered.number),
                  "on the trainer: riddle publish; on a node, delete it and it is fetched again");
  } else {
    chart.problem(fmt::format("this machine has not taken generation {}", offered.number),
                  "see the daemon's log; its unit must allow Redis's address");
  }
}

}  // namespace riddle
