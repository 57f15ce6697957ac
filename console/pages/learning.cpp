#include <algorithm>
#include <ranges>

#include "base/clock.h"
#include "base/strings.h"
#include "console/pages/pages.h"
#include "console/report/charts.h"
#include "console/report/report.h"
#include "console/views/job_view.h"
#include "console/views/wording.h"
#include "learner/retrain/trial_record.h"
#include "store/generations/history.h"
#include "store/generations/last_run.h"
#include "store/marks/marks.h"

namespace riddle::web {
namespace {

View rate_of(Share share) {
  return {{"percent", fmt::format("{:.1f}%", 100 * share.value())},
          {"counts", fmt::format("{} of {}", grouped(share.count), grouped(share.of))},
          {"width", position(share.value())}};
}

View generation_rows(const History& history) {
  const Generation* current = history.current();
  View rows = View::array();
  for (const Generation& one : std::views::reverse(history.generations())) {
    const ErrorCounts& trial = one.trial;
    rows.push_back(
        {{"number", one.number},
         {"created", local_time(one.created)},
         {"origin", one.origin},
         {"rules", one.rules == 0 ? "" : grouped(one.rules)},
         {"ham_lost", trial.ham == 0 ? View() : rate_of({trial.ham_lost, trial.ham})},
         {"spam_missed", trial.spam == 0 ? View() : rate_of({trial.spam_missed, trial.spam})},
         {"is_in_use", &one == current},
         {"is_later", current != nullptr && one.number > current->number}});
  }
  return rows;
}

// The slider's stops, so that its figures change without a request.
View threshold_card(const Visit& visit, const Scorecard& scorecard) {
  if (scorecard.by_threshold().empty()) return nullptr;
  constexpr int kMostPoints = 20;
  const double chosen =
      parse_number(visit.form["threshold"]).value_or(visit.settings.thresholds.spam);
  const auto row_at = [&](double threshold) {
    const Scorecard::AtThreshold at = scorecard.at(threshold);
    return View{{"threshold", fmt::format("{:g}", threshold)},
                {"ham_lost", rate_of(at.ham_lost)},
                {"spam_caught", rate_of(at.spam_caught)}};
  };
  View view = {{"chosen", row_at(chosen)},
               {"most", kMostPoints},
               {"in_use", to_string(visit.settings.thresholds)}};
  for (int halves = 0; halves <= 2 * kMostPoints; ++halves)
    view["stops"].push_back(row_at(halves / 2.0));
  return view;
}

View trial_card(const Visit& visit) {
  const std::optional<TrialRecord> trial = read_trial(visit.settings.state);
  if (!trial || !trial->scorecard.area_above_roc()) return nullptr;
  const Scorecard& scorecard = trial->scorecard;
  return {{"when", local_time(trial->time)},
          {"was_refused", trial->result == "refused"},
          {"messages", counted(scorecard.scores().size(), "message")},
          {"ham_lost", rate_of(scorecard.ham_lost())},
          {"spam_missed", rate_of(scorecard.spam_missed())},
          {"roca", fmt::format("{:.3f}%", 100 * *scorecard.area_above_roc())},
          {"charts", verbatim(roc_chart(scorecard) + score_histogram(scorecard))},
          {"threshold", threshold_card(visit, scorecard)}};
}

View retraining_card(Visit& visit) {
  // The job is asked first: if it has ended by then, the files have its result.
  const std::optional<JobState> job = visit.site.jobs.latest("retrain");
  const std::optional<LastRun> last = read_last_run(visit.settings.state);
  View view = {{"job", nullptr},
               {"last", nullptr},
               {"can_learn", !visit.settings.retrain.mailboxes.empty()},
               {"is_node", is_fleet_node(visit.settings)}};
  if (const std::size_t waiting = waiting_marks(visit.settings).size(); waiting > 0)
    view["waiting"] = counted(waiting, "mark");
  if (job) {
    view["job"] = job_view(*job);
    view["job"]["has_failed"] = !job->is_running && job->json().is_null();
    view["job"]["stages"] = View::array();
    for (const std::string& line : job->remarks()) {
      if (line.ends_with("…")) view["job"]["stages"].push_back(line.substr(0, line.rfind("…")));
    }
  }
  if (!last || (job && job->is_running)) return view;
  view["last"] = {{"when", ago(last->time)},
                  {"result", last->result},
                  {"tone", last->succeeded() ? "ok" : "warning"},
                  {"was_refused", last->result == "refused"},
                  {"is_unfinished", last->result == "unfinished"},
                  {"reasons", View::array()}};
  for (const auto& lines : {last->reasons, last->marks_not_honoured}) {
    for (const std::string& line : lines) view["last"]["reasons"].push_back(as_sentence(line));
  }
  return view;
}

}  // namespace

Response learning_page(Visit& visit) {
  if (visit.settings.retrain.output.empty()) {
    throw HttpError(404,
                    "Nothing is learned here. To learn from your users' mail, fill in "
                    "\"retrain\" in the settings; riddle-retraining(7) has the steps.");
  }
  const View retraining = retraining_card(visit);
  const History history(visit.settings.state, visit.settings.retrain.output);
  const std::optional<Hold> hold = history.hold();
  return visit.page("learning", "Learning",
                    {{"retraining", retraining},
                     {"hold", hold ? as_sentence(describe(*hold)) : ""},
                     {"generations", generation_rows(history)},
                     {"has_generations", !history.generations().empty()},
                     {"trial", trial_card(visit)}});
}

// The sandbox keeps its script from the console's pages.
Response report_page(Visit& visit) {
  const std::string path = report_path(visit.settings.state);
  if (is_missing(path))
    throw HttpError(404, "There is no report yet. The first retraining writes one.");
  Response response{200, read_file(path, 32)};
  response.headers["Content-Security-Policy"] =
      "sandbox allow-scripts; frame-ancestors 'none'; " + report_policy();
  return response;
}

Response retrain(Visit& visit) {
  visit.changer().start_retraining(!visit.form["force"].empty());
  return redirect("/learning");
}

Response roll_back(Visit& visit) {
  const std::string number = std::to_string(whole_number(visit.form["generation"]).value_or(0));
  const std::string summary = "Rolled back to generation " + number;
  visit.tell(summary + ". Retraining installs nothing until you lift this.",
             visit.changer().roll_back(summary, {number}));
  return redirect("/learning");
}

Response lift_rollback(Visit& visit) {
  const std::string summary = "Lifted the rollback";
  visit.tell(summary + ". The next retraining may replace the rules.",
             visit.changer().roll_back(summary, {"--lift"}));
  return redirect("/learning");
}

}  // namespace riddle::web
