#include "daemon/observe/log.h"

#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/syslog_sink.h>
#include <spdlog/sinks/systemd_sink.h>
#include <unistd.h>

#include <array>
#include <future>

#include "base/files.h"
#include "base/strings.h"
#include "daemon/observe/log_line.h"

namespace riddle {
namespace {

// When the queue is full the oldest lines are dropped.
constexpr std::size_t kQueuedLines = 8192;
constexpr std::chrono::milliseconds kWriterPause{2};
constexpr std::chrono::seconds kLastLinesWait{2};
constexpr std::chrono::seconds kBetweenComplaints{10};

// spdlog's own goes through stdio, whose lock a blocked write would hold against `exit`.
class StandardErrorSink : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& entry) override {
    spdlog::memory_buf_t line;
    formatter_->format(entry, line);
    write_all(STDERR_FILENO, {line.data(), line.size()}, "stderr");
  }
  void flush_() override {}
};

// Waking the writer for each line would cost a fifth of a message's time. It rests once it has
// caught up, and needs no waking meanwhile.
class PausingSink : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit PausingSink(spdlog::details::thread_pool& writer) : writer_(writer) {}

 private:
  void sink_it_(const spdlog::details::log_msg& /*entry*/) override {
    if (writer_.queue_size() == 0) std::this_thread::sleep_for(kWriterPause);
  }
  void flush_() override {}

  spdlog::details::thread_pool& writer_;
};

spdlog::sink_ptr sink_for(LogTarget target) {
  using namespace spdlog::sinks;
  if (target == LogTarget::journal) return std::make_shared<systemd_sink_st>("riddle", true);
  if (target == LogTarget::syslog) {
    return std::make_shared<syslog_sink_st>("riddle", LOG_PID, LOG_MAIL, true);
  }
  return std::make_shared<StandardErrorSink>();
}

// The journal and syslog keep the time and the level themselves, and end their own lines.
std::unique_ptr<spdlog::formatter> formatter_for(const LogSettings& settings) {
  const bool plain = settings.to == LogTarget::standard_error;
  std::string pattern = plain ? "%Y-%m-%dT%H:%M:%S.%e%z %l %v" : "%v";
  if (settings.format == LogFormat::json) {
    pattern = R"({"time":"%Y-%m-%dT%H:%M:%S.%e%z","level":"%l",%v})";
  }
  return std::make_unique<spdlog::pattern_formatter>(pattern, spdlog::pattern_time_type::local,
                                                     plain ? "\n" : "");
}

}  // namespace

struct Log::Backend {
  std::shared_ptr<spdlog::async_logger> logger;
  /// Last, so that its thread has ended before the sinks go.
  std::shared_ptr<spdlog::details::thread_pool> writer =
      std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
};

Log::Log(const LogSettings& settings)
    : format_(settings.format), backend_(std::make_unique<Backend>()) {
  backend_->logger =
      std::make_shared<spdlog::async_logger>("riddle", sink_for(settings.to), backend_->writer,
                                             spdlog::async_overflow_policy::overrun_oldest);
  backend_->logger->sinks().push_back(std::make_shared<PausingSink>(*backend_->writer));
  backend_->logger->set_formatter(formatter_for(settings));
}

// A log that no one reads must not hold up a restart either.
Log::~Log() {
  std::packaged_task<void()> finish([backend = std::move(backend_)]() mutable { backend.reset(); });
  const std::future<void> finished = finish.get_future();
  std::thread finisher(std::move(finish));
  finished.wait_for(kLastLinesWait) == std::future_status::ready ? finisher.join()
                                                                 : finisher.detach();
}

void Log::note(Level level, std::string_view text) {
  constexpr std::array kLevels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  for (const std::string_view line : split(text, '\n')) {
    backend_->logger->log(kLevels[static_cast<std::size_t>(level)], to_log_line(line, format_));
  }
}

void Log::complain(std::string_view text) {
  const auto now = std::chrono::steady_clock::now();
  if (now < quiet_until_.load()) return;
  quiet_until_ = now + kBetweenComplaints;
  note(Level::error, text);
}

void Log::message(const Outcome& outcome) {
  const auto level = outcome.trouble ? spdlog::level::warn : spdlog::level::info;
  backend_->logger->log(level, to_log_line(outcome, format_));
}

std::size_t Log::dropped_lines() const { return backend_->writer->overrun_counter(); }

}  // namespace riddle
