#include "doctor/checks.h"
#include "fleet/store.h"

namespace riddle {

void check_fleet(const Settings& settings, const Chart& chart) {
  if (!settings.fleet) return;
  const Edition offered = FleetStore(*settings.fleet).edition();
  if (offered.number == 0) {
    chart.warning("Redis holds no rules", "on the trainer: riddle publish");
  } else if (read_last_edition(settings.state) == offered) {
    chart.ok(fmt::format("this machine has generation {}, as Redis does", offered.number));
  } else {
    chart.problem(fmt::format("this machine does not have Redis's generation {}", offered.number),
                  "see the daemon's log; its unit must allow Redis's address");
  }
}

}  // namespace riddle
