#include "daemon/serve.h"

#include <sys/resource.h>

#include <csignal>
#include <functional>

#include "base/accounts.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "daemon/dns/dns_checks.h"
#include "daemon/journal/journal_writer.h"
#include "daemon/milter/engine.h"
#include "daemon/observe/http_server.h"
#include "daemon/observe/metrics.h"
#include "daemon/reload/fleet_link.h"
#include "daemon/systemd.h"
#include "store/state_lock.h"

namespace riddle {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kDrainStep{20};
constexpr std::chrono::seconds kLastSessionsWait{5};
constexpr std::chrono::seconds kStuckAfter{10};

void allow_all_descriptors() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

// Opens the sockets that systemd has not, and then gives up root.
struct Sockets {
  explicit Sockets(const ProcessSettings& process) {
    PassedSockets passed = take_passed_sockets();
    milter_is_passed = passed.milter.has_value();
    if (passed.milter) {
      milter.emplace(std::move(*passed.milter));
    } else {
      milter.emplace(process.listen, process.socket);
    }
    if (passed.http) {
      http.emplace(std::move(*passed.http));
    } else if (process.http) {
      http.emplace(*process.http);
    }
    if (!process.user.empty()) become(find_user(process.user));
  }

  std::optional<Listener> milter;
  bool milter_is_passed;
  std::optional<Listener> http;
};

// The main thread's part: signals, the watchdog, HTTP, and the drain at the end.
class Daemon {
 public:
  Daemon(ConfigSource source, const Settings& settings)
      : sockets_(settings.process),
        log_(settings.process.log),
        reloader_(std::move(source), settings, site_, log_),
        journal_(site_, log_),
        fleet_(sockets_.milter->address(), site_, reloader_, log_,
               [this] { return metrics_.messages_by_label(); }) {
    site_.journal = &journal_;
    site_.dns = &dns_;
    site_.report = [this](const Outcome& outcome) {
      metrics_.count(outcome);
      log_.message(outcome);
    };
    if (::geteuid() == 0)
      log_.note(Log::Level::warning, "running as root; name a \"user\" in the settings");
    if (sockets_.http) start_http(*sockets_.http);
    start_engine(settings.process);
  }

  void run() {
    reloader_.start();
    fleet_.start();
    wait_for_signal();
    if (const auto period = watchdog_period()) reassure_systemd(*period / 3);
    while (!loop_.stopped()) {
      try {
        loop_.run();
      } catch (const std::exception& error) {
        log_.complain(fmt::format("an HTTP request failed: {}", error.what()));
      }
    }
    // First, since it wakes the engine's connections.
    dns_.stop();
    engine_.reset();
    log_.note(Log::Level::info, "stopped");
  }

 private:
  void start_engine(const ProcessSettings& process) {
    const unsigned threads =
        process.threads == 0 ? available_cores() : static_cast<unsigned>(process.threads);
    const Listener& listener = *sockets_.milter;
    const bool own = process.engine == EngineKind::asio;
    engine_ = own ? start_asio_engine(listener, threads, site_, log_)
                  : start_libmilter_engine(listener, site_, log_);
    log_.note(Log::Level::info,
              fmt::format("listening on {} with {}", to_string(listener.address()),
                          own ? count_of(threads, "thread") : "libmilter"));
  }

  void start_http(const Listener& listener) {
    const auto metrics = [this] {
      return HttpPage{200, metrics_.render(site_, log_, fleet_.status(), journal_.figures()),
                      "text/plain; version=0.0.4; charset=utf-8"};
    };
    http_.emplace(
        loop_, listener, log_,
        HttpServer::Routes{{"/metrics", metrics}, {"/healthz", [this] { return health(); }}});
    log_.note(Log::Level::info, "/metrics and /healthz are on " + to_string(listener.address()));
  }

  HttpPage health() {
    if (is_stopping_) return {503, "stopping\n"};
    return engine_->is_alive(kStuckAfter) ? HttpPage{200, "ok\n"} : HttpPage{503, "stuck\n"};
  }

  void reassure_systemd(std::chrono::microseconds interval) {
    if (engine_->is_alive(kStuckAfter)) notify_alive();
    watchdog_.expires_after(interval);
    watchdog_.async_wait([this, interval](ErrorCode /*error*/) { reassure_systemd(interval); });
  }

  void wait_for_signal() {
    signals_.async_wait([this](ErrorCode /*error*/, int signal) {
      wait_for_signal();
      if (signal == SIGHUP) {
        reloader_.request();
      } else if (std::exchange(is_stopping_, true)) {
        loop_.stop();
      } else {
        notify_stopping();
        log_.note(Log::Level::info, "stopping; " + count_of(site_.open_messages, "open message"));
        sockets_.milter_is_passed ? hand_over_socket() : drain();
      }
    });
  }

  // New connections wait for the next daemon. Those that are open cannot, and most need a moment.
  void hand_over_socket() {
    engine_->set_accepting(false);
    wait_for_none(site_.connections, Clock::now() + kLastSessionsWait, [this] {
      // A slow message must not keep them waiting until the MTA gives up.
      if (site_.open_messages > 0) engine_->set_accepting(true);
      drain();
    });
  }

  void drain() {
    site_.draining = true;
    wait_for_none(site_.open_messages, Clock::now() + site_.config.get()->settings.limits.drain,
                  [this] {
                    // So that the last reply is written.
                    after_a_step([this] { loop_.stop(); });
                  });
  }

  void wait_for_none(const std::atomic<std::size_t>& count, Clock::time_point deadline,
                     const std::function<void()>& then) {
    after_a_step([this, &count, deadline, then] {
      count == 0 || Clock::now() > deadline ? then() : wait_for_none(count, deadline, then);
    });
  }

  void after_a_step(std::function<void()> work) {
    drain_timer_.expires_after(kDrainStep);
    drain_timer_.async_wait([work = std::move(work)](ErrorCode /*error*/) { work(); });
  }

  bool is_stopping_ = false;
  asio::io_context loop_{1};
  // Made first, so that a signal during the first load is kept for later.
  asio::signal_set signals_{loop_, SIGHUP, SIGINT, SIGTERM};
  asio::steady_timer drain_timer_{loop_};
  asio::steady_timer watchdog_{loop_};
  Sockets sockets_;
  Log log_;
  Metrics metrics_;
  Site site_;
  Reloader reloader_;
  JournalWriter journal_;
  FleetLink fleet_;
  LiveDns dns_;
  std::optional<HttpServer> http_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace

void serve(ConfigSource source) {
  std::signal(SIGPIPE, SIG_IGN);
  allow_all_descriptors();
  Diagnostics diagnostics;
  const Settings settings = source.load(diagnostics);
  diagnostics.throw_if_errors();
  // The daemon's user may not be allowed to.
  if (settings.journal) make_state_folder(settings.state, settings.process.user);
  Daemon(std::move(source), settings).run();
}

}  // namespace riddle
