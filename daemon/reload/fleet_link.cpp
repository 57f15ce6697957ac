#include "daemon/reload/fleet_link.h"

#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::chrono::milliseconds kBetweenPolls{200};
constexpr std::chrono::seconds kBetweenReports{1};
constexpr std::size_t kMaxReportedBytes = 300;

// A machine may run several daemons.
std::string name_after(const SocketAddress& address) {
  return fmt::format("{}:{}", host_name(),
                     address.is_unix() ? address.path : std::to_string(address.port));
}

}  // namespace

FleetLink::FleetLink(const SocketAddress& listening_at, const Site& site, Reloader& reloader,
                     Log& log, std::function<MessageCounts()> count_messages)
    : site_(site),
      reloader_(reloader),
      log_(log),
      count_messages_(std::move(count_messages)),
      default_name_(name_after(listening_at)) {}

void FleetLink::start() {
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

FleetStatus FleetLink::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void FleetLink::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (const auto config = site_.config.get(); const auto& fleet = config->settings.fleet) {
      step(*config, *fleet);
    } else {
      store_.reset();
    }
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, stop, kBetweenPolls, [] { return false; });
  }
}

void FleetLink::step(const LoadedConfig& config, const FleetSettings& fleet) {
  // Read each time, because `publish` writes it too if this machine is the trainer.
  const Publication last = read_last_publication(config.settings.state);
  note_rules_in_use(config, last);
  try {
    note_problem(follow(config.settings, fleet, last));
  } catch (const std::exception& error) {
    store_.reset();
    note_problem({{FleetProblem::Kind::unreachable, error.what()}});
  }
}

// The file alone does not tell: a reload fails if any other file is broken.
void FleetLink::note_rules_in_use(const LoadedConfig& config, Publication publication) {
  if (publication.checksum != config.learned_checksum) publication = in_use_;
  if (publication.checksum != config.learned_checksum) publication = {};
  if (std::exchange(in_use_, publication) == publication) return;
  report_due_ = {};
  const std::scoped_lock lock(mutex_);
  status_.publication = publication.number;
}

std::optional<FleetProblem> FleetLink::follow(const Settings& settings, const FleetSettings& fleet,
                                              const Publication& last) {
  if (std::exchange(connected_with_, fleet) != fleet) store_.reset();
  FleetStore& store = store_ ? *store_ : store_.emplace(fleet);
  const auto [installed, problem] = follower_.poll(store, settings, last);
  if (installed) {
    log_.note(Log::Level::info,
              fmt::format("fleet: took the fleet's generation {}", installed->number));
    reloader_.request();
  }
  if (Clock::now() >= report_due_) report(store, fleet);
  const std::scoped_lock lock(mutex_);
  status_.last_contact = std::time(nullptr);
  return problem;
}

void FleetLink::report(FleetStore& store, const FleetSettings& fleet) {
  std::string problem = site_.last_reload_failed ? "its last reload failed" : "";
  // That Redis could not be reached is over, if this arrives.
  if (status_.problem && status_.problem->kind != FleetProblem::Kind::unreachable) {
    problem = truncate(status_.problem->text, kMaxReportedBytes);
  }
  store.report({fleet.node.empty() ? default_name_ : fleet.node, in_use_.number, in_use_.checksum,
                started_, std::time(nullptr), count_messages_(), problem});
  report_due_ = Clock::now() + kBetweenReports;
}

// One failure means little: a connection was dropped, or `publish` still had the lock.
void FleetLink::note_problem(const std::optional<FleetProblem>& problem) {
  const bool failed_before = std::exchange(last_poll_failed_, problem.has_value());
  if ((problem && !failed_before) || problem == status_.problem) return;
  if (problem) {
    log_.note(Log::Level::warning, "fleet: " + problem->text + "; the rules in use stay");
  } else {
    log_.note(Log::Level::info, "fleet: in step with Redis again");
  }
  report_due_ = {};
  const std::scoped_lock lock(mutex_);
  status_.problem = problem;
}

}  // namespace riddle
