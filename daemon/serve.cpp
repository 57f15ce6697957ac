#include "daemon/serve.h"

#include <sys/resource.h>

#include <csignal>

#include "base/parallel.h"
#include "base/strings.h"
#include "daemon/asio.h"
#include "daemon/asio_engine.h"

namespace riddle {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kDrainLimit{30};
constexpr std::chrono::milliseconds kDrainStep{20};

void allow_all_descriptors() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

// The main thread's part: signals, and the drain at the end.
class Control {
 public:
  Control(Site& site, Log& log) : site_(site), log_(log) {}

  void run(Reloader& reloader) {
    wait_for_signal(reloader);
    loop_.run();
  }

 private:
  void wait_for_signal(Reloader& reloader) {
    signals_.async_wait([this, &reloader](ErrorCode /*error*/, int signal) {
      if (signal == SIGHUP) {
        reloader.request();
      } else if (site_.draining.exchange(true)) {
        loop_.stop();
      } else {
        log_.note(Log::Level::info, "stopping; " + count_of(site_.open_messages, "open message"));
        drain(Clock::now() + kDrainLimit, false);
      }
      wait_for_signal(reloader);
    });
  }

  // Goes on one step past the last message, so that its reply is written.
  void drain(Clock::time_point deadline, bool last_step) {
    timer_.expires_after(kDrainStep);
    timer_.async_wait([this, deadline, last_step](ErrorCode /*error*/) {
      if (last_step) {
        loop_.stop();
      } else {
        drain(deadline, site_.open_messages == 0 || Clock::now() > deadline);
      }
    });
  }

  Site& site_;
  Log& log_;
  asio::io_context loop_{1};
  asio::signal_set signals_{loop_, SIGHUP, SIGINT, SIGTERM};
  asio::steady_timer timer_{loop_};
};

}  // namespace

void serve(PolicySource source) {
  std::signal(SIGPIPE, SIG_IGN);
  allow_all_descriptors();
  Log log;
  Site site;
  site.report = [&](const Outcome& outcome) { log.message(outcome); };
  Control control(site, log);
  Reloader reloader(std::move(source), site.policy, log);

  const Settings settings = site.policy.get()->settings;
  const unsigned threads = settings.threads == 0 ? available_cores() : settings.threads;
  {
    const Listener listener(settings.listen);
    const AsioEngine engine(listener, threads, site, log);
    reloader.start();
    log.note(Log::Level::info, fmt::format("listening on {} with {}", to_string(listener.address()),
                                           count_of(threads, "thread")));
    control.run(reloader);
  }
  log.note(Log::Level::info, "stopped");
}

}  // namespace riddle
