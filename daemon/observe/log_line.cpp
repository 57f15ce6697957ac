#include "daemon/observe/log_line.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxValueBytes = 256;
constexpr std::size_t kMaxRulesLogged = 20;

std::string to_json(const nlohmann::json& value) {
  return value.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string quoted_if_needed(std::string_view value) {
  const auto is_plain = [](char c) { return is_graphic(c) && c != '"' && c != '\\' && c != '='; };
  if (value.empty()) return "-";
  if (std::ranges::all_of(value, is_plain)) return std::string(value);
  std::string quoted = "\"";
  for (const char c : printable(value)) quoted.append(c == '"' || c == '\\' ? "\\" : "") += c;
  return quoted + '"';
}

class Line {
 public:
  explicit Line(LogFormat format) : json_(format == LogFormat::json) {}

  /// For a number or a truth value, which both formats write alike.
  void literal(std::string_view key, std::string_view value) {
    if (!line_.empty()) line_ += json_ ? ',' : ' ';
    line_.append(json_ ? "\"" : "").append(key).append(json_ ? "\":" : "=").append(value);
  }

  void text(std::string_view key, std::string_view value) {
    value = truncate(value, kMaxValueBytes);
    literal(key, json_ ? to_json(value) : quoted_if_needed(value));
  }

  void rules(std::string_view key, std::vector<std::string_view> ids) {
    const std::size_t more = ids.size() - std::min(ids.size(), kMaxRulesLogged);
    ids.resize(ids.size() - more);
    if (json_) {
      literal(key, to_json(ids));
      if (more > 0) literal(fmt::format("more_{}", key), std::to_string(more));
    } else {
      literal(key,
              ids.empty() ? "-" : join(ids, ",") + (more > 0 ? fmt::format(",+{}", more) : ""));
    }
  }

  std::string take() { return std::move(line_); }

 private:
  bool json_;
  std::string line_;
};

void add_checks(const DnsResults& dns, Line& line) {
  for (const std::string_view method : kAuthMethodNames) {
    std::vector<std::string_view> results;
    for (const DnsCheck& one : dns.checks) {
      if (one.check == method) results.emplace_back(one.result);
    }
    if (!results.empty()) line.text(method, join(results, ","));
  }
  std::vector<std::string_view> failed;
  for (const DnsCheck& one : dns.checks) {
    if (one.check == kListCheck && one.result == kTempError) failed.emplace_back(one.subject);
  }
  if (!dns.listed.empty()) line.rules("listed", {dns.listed.begin(), dns.listed.end()});
  if (!failed.empty()) line.rules("lists_failed", failed);
}

std::string milliseconds_text(std::chrono::nanoseconds time) {
  return fmt::format("{:.3f}", static_cast<double>(time.count()) / 1e6);
}

}  // namespace

std::string to_log_line(const Outcome& outcome, LogFormat format) {
  const auto path = [](std::string_view text) { return "<" + bare_address(text) + ">"; };
  const Envelope& envelope = outcome.envelope;
  Line line(format);
  line.text("queue_id", outcome.queue_id);
  line.text("client", envelope.client_ip.value_or(""));
  line.text("from", envelope.mail_from ? path(*envelope.mail_from) : "");
  if (!outcome.recipient.empty()) line.text("rcpt", path(outcome.recipient));
  if (const Verdict* verdict = outcome.verdict) {
    line.text("label", verdict->label);
    line.literal("score", fmt::format("{:.2f}", verdict->lead()));
    line.rules("rules", verdict->reasons());
    if (!verdict->shadow.empty()) line.rules("shadow", ids_of(verdict->shadow));
  }
  line.text("action", to_string(outcome.action));
  if (outcome.action_alone != outcome.action) line.text("alone", to_string(outcome.action_alone));
  if (outcome.dry_run) line.literal("dry_run", "true");
  if (outcome.trouble) line.text("trouble", outcome.trouble->text);
  line.text("stage", to_string(outcome.stage));
  line.literal("generation", std::to_string(outcome.config.load_number));
  line.literal("time_ms", milliseconds_text(outcome.busy));
  if (const Verdict* verdict = outcome.verdict) {
    if (verdict->points.of_vote || uses_points(outcome.policy, outcome.config.matcher)) {
      line.literal("points", fmt::format("{:.2f}", verdict->points.total()));
    }
    if (!verdict->point_rules.empty()) line.rules("point_rules", ids_of(verdict->point_rules));
    if (!verdict->undecided.empty()) line.rules("regex_limit", ids_of(verdict->undecided));
    if (verdict->listed) line.text("list", place_of(*verdict->listed));
  }
  if (!outcome.policy.name.empty()) line.text("policy", outcome.policy.name);
  if (const auto& names = outcome.undecided_policies; !names.empty())
    line.rules("policy_regex_limit", {names.begin(), names.end()});
  if (outcome.is_split_off) line.literal("split", "true");
  if (outcome.dns != nullptr) {
    add_checks(*outcome.dns, line);
    line.literal("dns_ms", milliseconds_text(outcome.waited_for_dns));
  }
  return line.take();
}

std::string to_log_line(std::string_view note, LogFormat format) {
  return format == LogFormat::json ? "\"message\":" + to_json(note) : printable(note);
}

}  // namespace riddle
