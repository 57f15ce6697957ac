#include "daemon/observe/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "base/strings.h"
#include "store/generations/last_run.h"

namespace riddle {
namespace {

using prometheus::MetricType;
using Time = std::chrono::system_clock::time_point;

constexpr auto kTroubleNames =
    std::to_array<const char*>({"limit", "error", "stopping", "hold", "dns"});

double seconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double>(time).count();
}

// Figures that are read off the daemon when it is asked, and kept nowhere else.
class Readings {
 public:
  explicit Readings(std::vector<prometheus::MetricFamily>& families) : families_(families) {}

  // By Prometheus's convention, the name tells a counter from a gauge.
  Readings& family(const std::string& name, const char* help) {
    families_.push_back(
        {name, help, name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge});
    return *this;
  }

  template <class Number>
  void add(Number value, std::vector<prometheus::ClientMetric::Label> labels = {}) {
    prometheus::ClientMetric& metric = families_.back().metric.emplace_back();
    metric.label = std::move(labels);
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
  }

 private:
  std::vector<prometheus::MetricFamily>& families_;
};

void read_rules(const LoadedConfig& config, Readings& out) {
  out.family("riddle_rule_hits_total",
             "Times that a rule decided, voted, gave points, or triggered as a shadow");
  for (const auto& [rule, count] : config.hits.all()) {
    out.add(count->load(), {{"file", printable(rule.file)},
                            {"rule", rule.id},
                            {"shadow", rule.shadow ? "true" : "false"}});
  }
  out.family("riddle_rules", "Rules in use").add(config.matcher.rules().size());
  out.family("riddle_rules_expired", "Rules that are past their last day")
      .add(config.matcher.count_expired_rules(std::time(nullptr)));
  out.family("riddle_policies", "Policies in use").add(config.settings.policies.size());
  out.family("riddle_sender_lists", "Allow and block lists in use").add(config.sender_lists.size());
  out.family("riddle_rules_generation", "1 at the start, and one more with each reload")
      .add(config.load_number);
  out.family("riddle_rules_loaded_timestamp_seconds", "When the rules in use were loaded")
      .add(seconds(config.loaded_at.time_since_epoch()));
  out.family("riddle_rules_age_seconds", "Time since the rules in use were written");
  for (const auto& [file, time] : config.written_at) {
    out.add(seconds(Time::clock::now() - time), {{"file", printable(file)}});
  }
  out.family("riddle_reloads_total", "Reloads that succeeded").add(config.load_number - 1);
  out.family("riddle_dry_run", "1 if actions are only counted and logged")
      .add(config.settings.dry_run);
}

void read_retraining(const std::string& state_folder, Readings& out) {
  std::optional<LastRun> last;
  try {
    last = read_last_run(state_folder);
  } catch (const Error&) {
    // The other figures matter more. `riddle doctor` names the cause.
    last = {.result = "failed"};
  }
  if (!last) return;
  out.family("riddle_retrain_last_run_timestamp_seconds", "When retraining last ran")
      .add(last->time);
  out.family("riddle_retrain_last_result", "1 for the way in which it ended");
  for (const std::string_view result : kRunResults) {
    out.add(result == last->result, {{"result", std::string(result)}});
  }
}

void read_site(const Site& site, Readings& out) {
  out.family("riddle_reload_failures_total", "Reloads that failed").add(site.failed_reloads.load());
  out.family("riddle_last_reload_failed", "1 while the files cannot be loaded")
      .add(site.last_reload_failed.load());
  out.family("riddle_connections", "Open milter connections").add(site.connections.load());
  out.family("riddle_open_messages", "Messages in transit").add(site.open_messages.load());
}

void read_fleet(const FleetStatus& fleet, Readings& out) {
  out.family("riddle_fleet_generation", "The fleet's number for the rules in use, or 0")
      .add(fleet.publication);
  out.family("riddle_fleet_last_contact_timestamp_seconds", "When Redis last answered")
      .add(fleet.last_contact);
  out.family("riddle_fleet_problem", "1 for what keeps this node from following");
  for (std::size_t kind = 0; kind < kFleetProblemNames.size(); ++kind) {
    out.add(fleet.problem && static_cast<std::size_t>(fleet.problem->kind) == kind,
            {{"kind", std::string(kFleetProblemNames[kind])}});
  }
}

void read_journal(const JournalSettings& settings, const JournalFigures& journal, Readings& out) {
  out.family("riddle_journal_bytes", "The size of the journal").add(journal.bytes);
  out.family("riddle_journal_max_bytes", "Its max_size").add(settings.max_size);
  out.family("riddle_journal_held_messages", "Messages that wait for release")
      .add(journal.held_messages);
  out.family("riddle_journal_expired_holds_total", "Held messages that were never released")
      .add(journal.expired_holds);
  out.family("riddle_journal_lost_total", "Rows and copies that could not be written");
  out.add(journal.lost_rows, {{"kind", "row"}});
  out.add(journal.lost_copies, {{"kind", "copy"}});
}

}  // namespace

class Metrics::Counts {
 public:
  Counts() {
    // A series that exists from the start shows its first rise.
    for (const char* kind : kTroubleNames) troubles_.Add({{"kind", kind}});
    for (const char* what : {"connection", "recipient"}) refusals_.Add({{"of", what}});
    for (const std::string_view method : kAuthMethodNames)
      dns_checks_.Add({{"check", std::string(method)}, {"list", ""}, {"result", kTempError}});
    for (const char* list : {"allow", "block"}) listed_.Add({{"list", list}});
  }

  void count(const Outcome& outcome) {
    if (outcome.verdict != nullptr && !outcome.repeats_verdict) {
      count_verdict(*outcome.verdict, outcome);
    }
    if (outcome.is_split_off) {
      split_off_.Increment();
      return;
    }
    if (!outcome.recipient.empty()) {
      if (info(outcome.action).refuses()) refusals_.Add({{"of", "recipient"}}).Increment();
      return;
    }
    if (outcome.trouble) {
      troubles_.Add({{"kind", kTroubleNames[static_cast<std::size_t>(outcome.trouble->kind)]}})
          .Increment();
    }
    if (!outcome.envelope.mail_from) {
      refusals_.Add({{"of", "connection"}}).Increment();
      return;
    }
    const std::string label(outcome.verdict == nullptr ? "" : outcome.verdict->label);
    messages_.Add({{"label", label}, {"action", std::string(to_string(outcome.action))}})
        .Increment();
    latency_.Observe(seconds(outcome.busy));
    if (outcome.dns != nullptr) count_checks(outcome);
  }

  std::vector<prometheus::MetricFamily> collect() const { return registry_.Collect(); }

  MessageCounts messages_by_label() const {
    MessageCounts counts;
    for (const prometheus::MetricFamily& family : messages_.Collect()) {
      for (const prometheus::ClientMetric& series : family.metric) {
        for (const auto& [name, value] : series.label) {
          if (name == "label") counts[value] += static_cast<std::uint64_t>(series.counter.value);
        }
      }
    }
    return counts;
  }

 private:
  using Counters = prometheus::Family<prometheus::Counter>;

  void count_verdict(const Verdict& verdict, const Outcome& outcome) {
    outcome.config.hits.count(verdict);
    if (!verdict.points.are_overruled) points_.Observe(verdict.points.total());
    if (verdict.listed)
      listed_.Add({{"list", verdict.listed->list->allows ? "allow" : "block"}}).Increment();
    if (outcome.policy.name.empty()) return;
    by_policy_
        .Add({{"policy", outcome.policy.name},
              {"label", std::string(verdict.label)},
              {"action", std::string(to_string(outcome.action))}})
        .Increment();
  }

  void count_checks(const Outcome& outcome) {
    dns_waits_.Observe(seconds(outcome.waited_for_dns));
    for (const DnsCheck& one : outcome.dns->checks) {
      const std::string list = one.check == kListCheck ? one.subject : "";
      dns_checks_.Add({{"check", one.check}, {"list", list}, {"result", one.result}}).Increment();
    }
  }

  Counters& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry_);
  }

  prometheus::Registry registry_;
  Counters& messages_ = counters("riddle_messages_total", "Messages by label and action");
  Counters& refusals_ =
      counters("riddle_refusals_total", "Connections and single recipients refused");
  Counters& troubles_ =
      counters("riddle_troubles_total",
               "Limits, internal errors, and mail put off by a stop, a failed hold or DNS");
  Counters& by_policy_ =
      counters("riddle_policy_verdicts_total", "Verdicts by policy, label and action");
  Counters& listed_ =
      counters("riddle_sender_list_hits_total", "Verdicts by an allow or block list");
  Counters& dns_checks_ =
      counters("riddle_dns_checks_total", "Results of SPF, DKIM, DMARC and DNS lists");
  prometheus::Histogram& dns_waits_ =
      prometheus::BuildHistogram()
          .Name("riddle_dns_wait_seconds")
          .Help("How long a message waited for DNS")
          .Register(registry_)
          .Add({}, std::vector{0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0});
  prometheus::Counter& split_off_ =
      counters("riddle_split_recipients_total", "Recipients who got a 452 for their policy")
          .Add({});
  prometheus::Histogram& points_ =
      prometheus::BuildHistogram()
          .Name("riddle_points")
          .Help("The points of verdicts to which thresholds apply")
          .Register(registry_)
          .Add({}, std::vector<double>{-5, 0, 2, 4, 5, 6, 8, 10, 12, 15, 20});
  prometheus::Histogram& latency_ =
      prometheus::BuildHistogram()
          .Name("riddle_message_duration_seconds")
          .Help("Time spent on a message, without the waits for the MTA and for DNS")
          .Register(registry_)
          .Add({}, std::vector{25e-6, 5e-5, 1e-4, 25e-5, 5e-4, 1e-3, 25e-4, 0.01, 0.025, 0.1, 1.0});
};

Metrics::Metrics() : counts_(std::make_unique<Counts>()) {}

Metrics::~Metrics() = default;

void Metrics::count(const Outcome& outcome) { counts_->count(outcome); }

MessageCounts Metrics::messages_by_label() const { return counts_->messages_by_label(); }

std::string Metrics::render(const Site& site, const Log& log, const FleetStatus& fleet,
                            const JournalFigures& journal) {
  std::vector<prometheus::MetricFamily> families = counts_->collect();
  Readings out(families);
  const std::shared_ptr<const LoadedConfig> config = site.config.get();
  read_rules(*config, out);
  read_retraining(config->settings.state, out);
  read_site(site, out);
  if (config->settings.fleet) read_fleet(fleet, out);
  if (config->settings.journal) read_journal(*config->settings.journal, journal, out);
  out.family("riddle_log_lines_dropped_total", "Lines lost to a slow log").add(log.dropped_lines());
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace riddle
