#include "daemon/log.h"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace riddle {
namespace {

// When the queue is full the oldest lines are dropped.
constexpr std::size_t kQueuedLines = 8192;
constexpr std::size_t kMaxValueBytes = 256;
constexpr std::size_t kMaxRulesLogged = 20;

void add_pair(std::string& line, std::string_view key, std::string_view value) {
  line.append(line.empty() ? "" : " ").append(key).append("=");
  const auto is_plain = [](char c) { return is_graphic(c) && c != '"' && c != '\\' && c != '='; };
  if (!value.empty() && std::ranges::all_of(value, is_plain)) {
    line += value;
    return;
  }
  line += '"';
  for (const char c : printable(value)) line.append(c == '"' || c == '\\' ? "\\" : "") += c;
  line += '"';
}

std::string rule_list(std::span<const Rule* const> rules) {
  std::string list = join(ids_of(rules.first(std::min(rules.size(), kMaxRulesLogged))), ",");
  if (rules.size() > kMaxRulesLogged) list += fmt::format(",+{}", rules.size() - kMaxRulesLogged);
  return list;
}

}  // namespace

std::string to_log_line(const Outcome& outcome) {
  std::string line;
  const auto add = [&](std::string_view key, std::string_view value) {
    add_pair(line, key, value);
  };
  const auto from_mail = [&](std::string_view key, std::string_view value) {
    add(key, value.empty() ? "-" : truncate(value, kMaxValueBytes));
  };
  const auto path = [](std::string_view text) { return "<" + bare_address(text) + ">"; };
  const Envelope& envelope = outcome.envelope;
  from_mail("queue_id", outcome.queue_id);
  from_mail("client", envelope.client_ip.value_or(""));
  from_mail("from", envelope.mail_from ? path(*envelope.mail_from) : "");
  if (!outcome.recipient.empty()) from_mail("rcpt", path(outcome.recipient));
  if (const Verdict* verdict = outcome.verdict) {
    add("label", verdict->label);
    add("score", fmt::format("{:.2f}", verdict->lead()));
    add("rules", verdict->rules.empty() ? "-" : rule_list(verdict->rules));
    if (!verdict->shadow.empty()) add("shadow", rule_list(verdict->shadow));
  }
  add("action", to_string(outcome.action));
  if (outcome.dry_run) add("dry_run", "true");
  if (!outcome.trouble.empty()) add("trouble", outcome.trouble);
  add("stage", to_string(outcome.stage));
  add("generation", std::to_string(outcome.generation));
  add("time_ms", fmt::format("{:.3f}", static_cast<double>(outcome.busy.count()) / 1e6));
  return line;
}

struct Log::Backend {
  std::shared_ptr<spdlog::details::thread_pool> writer =
      std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
  std::shared_ptr<spdlog::async_logger> logger = std::make_shared<spdlog::async_logger>(
      "riddle", std::make_shared<spdlog::sinks::stderr_sink_mt>(), writer,
      spdlog::async_overflow_policy::overrun_oldest);
};

Log::Log() : backend_(std::make_unique<Backend>()) {
  backend_->logger->set_pattern("%Y-%m-%dT%H:%M:%S.%e%z %l %v");
}

Log::~Log() = default;

void Log::note(Level level, std::string_view text) {
  constexpr std::array kLevels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  for (const std::string_view line : split(text, '\n')) {
    backend_->logger->log(kLevels[static_cast<std::size_t>(level)], printable(line));
  }
}

void Log::message(const Outcome& outcome) {
  const auto level = outcome.trouble.empty() ? spdlog::level::info : spdlog::level::warn;
  backend_->logger->log(level, to_log_line(outcome));
}

}  // namespace riddle
