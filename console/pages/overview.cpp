#include <algorithm>

#include "base/clock.h"
#include "base/net/sockets.h"
#include "base/strings.h"
#include "console/pages/pages.h"
#include "console/views/message_rows.h"
#include "console/views/rule_rows.h"
#include "console/views/traffic_chart.h"
#include "console/views/wording.h"
#include "store/generations/history.h"
#include "store/generations/last_run.h"
#include "store/journal/retention.h"
#include "store/journal/search.h"

namespace riddle::web {
namespace {

constexpr std::size_t kRowsOfCard = 6;
constexpr std::time_t kQuietAfter = 3600;
constexpr std::time_t kChecksLast = 900;
constexpr std::time_t kFleetLasts = 10;
constexpr std::chrono::minutes kTimeForChecks{5};

void start_survey(Visit& visit, const std::string& command) {
  visit.site.jobs.start({{command, visit.session->account.name}, {"--json"}, "", kTimeForChecks});
}

// The last result of a command, which is run again if it began before `fresh_from`.
std::optional<JobState> survey(Visit& visit, const std::string& command, std::time_t fresh_from,
                               View& view) {
  Jobs& jobs = visit.site.jobs;
  if (const auto last = jobs.latest(command);
      !last || (!last->is_running && last->started < fresh_from)) {
    try {
      start_survey(visit, command);
    } catch (const Error& error) {
      view["faults"].push_back(error.what());
    }
  }
  view["is_running"] = jobs.latest(command).value_or(JobState{.is_running = false}).is_running;
  return jobs.latest(command, true);
}

View checks_card(Visit& visit, std::time_t last_retraining) {
  View view = {{"findings", View::array()}, {"faults", View::array()}};
  const std::time_t fresh_from =
      std::max({std::time(nullptr) - kChecksLast, last_retraining, visit.snapshot->loaded_at});
  const std::optional<JobState> job = survey(visit, "doctor", fresh_from, view);
  if (!job) return view;
  const View found = job->json();
  view["age"] = ago(job->started);
  if (found.is_null()) {
    view["faults"] = job->remarks();
    return view;
  }
  for (const char* status : {"problem", "warning"}) {
    for (const View& check : found.at("checks")) {
      if (check.at("status") != status) continue;
      view["findings"].push_back(check);
      view["findings"].back()["finding"] =
          as_sentence(join(split(check.at("finding").get<std::string>(), '\n'), " "));
    }
    if (!view.contains("problems"))
      view["problems"] =
          view["findings"].empty() ? "" : counted(view["findings"].size(), "problem");
  }
  view["all_passed"] = view["findings"].empty() ? counted(found.at("checks").size(), "check") : "";
  return view;
}

View fleet_card(Visit& visit) {
  if (!visit.settings.fleet) return nullptr;
  View view = {{"nodes", View::array()}, {"faults", View::array()}};
  const std::optional<JobState> job =
      survey(visit, "fleet", std::time(nullptr) - kFleetLasts, view);
  if (!job) return view;
  view["faults"] = job->remarks();
  for (const std::string_view line : words_between(job->result.output, "\n")) {
    View node = View::parse(line, nullptr, false);
    if (!node.is_object()) continue;
    node["tone"] = node.at("state") == "current" ? "ok" : "warning";
    node["messages"] = counted(node.at("messages"), "message");
    view["nodes"].push_back(std::move(node));
  }
  view["is_empty"] = view["nodes"].empty() && view["faults"].empty();
  return view;
}

View flow_banner(const Settings& settings, std::optional<EntryId> newest) {
  const auto banner = [](const char* tone, const char* heading, const std::string& text) {
    return View{{"tone", tone}, {"heading", heading}, {"text", text}};
  };
  try {
    connect_to(settings.process.listen, std::chrono::seconds(1));
  } catch (const Error& error) {
    return banner("problem", "The filter does not answer",
                  as_sentence(error.what()) +
                      " Until it is back, the MTA puts mail off, or lets it "
                      "through unfiltered. Start it with: systemctl restart riddle");
  }
  if (!newest) {
    return banner("quiet", "The filter is running",
                  settings.journal ? "No mail has come through it yet." : "");
  }
  const std::time_t time = *newest / kIdsPerSecond;
  const std::string last = fmt::format("The last message came {}.", ago(time));
  return std::time(nullptr) - time < kQuietAfter
             ? banner("ok", "Mail is flowing", last)
             : banner("warning", "No mail lately", last + " The filter runs, so look at the MTA.");
}

View learning_card(const Settings& settings, const std::optional<LastRun>& last) {
  if (settings.retrain.output.empty()) return View::object();
  const History history(settings.state, settings.retrain.output);
  View view = {{"is_on", true}, {"is_held", history.hold().has_value()}};
  if (const Generation* current = history.current())
    view["in_use"] = {{"number", current->number}, {"since", ago(current->created)}};
  if (last) {
    view["last"] = {{"when", ago(last->time)},
                    {"result", last->result},
                    {"tone", last->succeeded() ? "ok" : "warning"},
                    {"reason", last->reasons.empty() ? "" : as_sentence(last->reasons.front())}};
  }
  return view;
}

void add_traffic(Visit& visit, int days, View& view) {
  const std::vector<std::time_t> edges = edges_of_columns(days, std::time(nullptr));
  RuleHits hits;
  JournalTally::Counts counts;
  view["is_counting"] = !visit.site.read_tally(visit.settings, [&](const JournalTally& tally) {
    view["chart"] = traffic_chart(tally, edges);
    counts = tally.between(edges.front(), edges.back());
    hits = tally.hits_since(edges.front());
  });
  const std::size_t share =
      counts.all() == 0 ? 0 : (100 * counts.spam + counts.all() / 2) / counts.all();
  view["totals"] = {
      {"all", grouped(counts.all())},       {"ham", grouped(counts.ham)},
      {"spam", grouped(counts.spam)},       {"spam_share", share},
      {"refused", grouped(counts.refused)}, {"since", percent_encode(local_time(edges.front()))}};
  view["has_traffic"] = counts.all() > 0;
  std::vector<ListedRule> rules = list_rules(*visit.snapshot, hits);
  std::ranges::stable_sort(rules, std::greater(), &ListedRule::hits);
  for (const ListedRule& one : std::span(rules).first(std::min(rules.size(), kRowsOfCard))) {
    if (one.hits > 0) view["rules"].push_back(rule_row(*visit.snapshot, one, rules.front().hits));
  }
}

}  // namespace

Response overview_page(Visit& visit) {
  const std::string& asked = visit.form["days"];
  const int days = asked == "7" ? 7 : asked == "30" ? JournalTally::kDays : 1;
  const std::vector<Choice> periods{{"1", "24 hours"}, {"7", "7 days"}, {"30", "30 days"}};
  View view = {{"periods", options_of(periods, std::to_string(days))}};
  std::optional<EntryId> newest;
  try {
    Database journal = visit.journal();
    for (const EntryId id : find_entries(journal, {.is_without_doctors_tests = true}, 1))
      newest = id;
    view["held"] = grouped(measure_journal(journal).held_messages);
    view["messages"] = message_rows(journal, find_entries(journal, {.is_held = true}, kRowsOfCard));
    add_traffic(visit, days, view);
  } catch (const Error& error) {
    view["journal_fault"] = as_sentence(error.what());
  }
  const std::optional<LastRun> last = read_last_run(visit.settings.state);
  view.update({{"flow", flow_banner(visit.settings, newest)},
               {"learning", learning_card(visit.settings, last)},
               {"checks", checks_card(visit, last ? std::min(last->time, std::time(nullptr)) : 0)},
               {"fleet", fleet_card(visit)}});
  return visit.page("overview", "Overview", view);
}

Response run_checks(Visit& visit) {
  start_survey(visit, "doctor");
  return visit.back();
}

}  // namespace riddle::web
