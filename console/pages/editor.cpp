#include <algorithm>

#include "base/strings.h"
#include "console/pages/pages.h"
#include "console/site/draft.h"
#include "console/views/job_view.h"
#include "console/views/wording.h"
#include "store/journal/entry.h"

namespace riddle::web {
namespace {

constexpr std::string_view kFirstDraft = R"(- id: overdue-invoice
  description: Asks for payment of an invoice
  when:
    - subject: {has: overdue invoice}
  points: 2
)";

std::string id_in(const std::string& base) {
  const std::vector<RuleText> rules = split_rules(as_rule_list(base));
  return rules.empty() ? "" : rules.front().id;
}

View findings_of(const Draft& draft) {
  const std::vector<std::string_view> lines = split(draft.text, '\n');
  View rows = View::array();
  for (const Diagnostic& one : draft.findings) {
    const bool is_here = one.path.empty() && one.where.line > 0;
    const std::size_t line =
        std::min<std::size_t>(one.where.line, lines.size() - (lines.back().empty() ? 1 : 0));
    rows.push_back({{"is_error", one.is_error},
                    {"line", is_here ? View(line) : View()},
                    {"column", one.where.column},
                    {"source", is_here && line > 0 ? lines[line - 1] : ""},
                    {"cause", one.path.empty() ? as_sentence(one.cause) : to_string(Fault(one))}});
  }
  return rows;
}

Response editor_with(Visit& visit, const std::string& base, const std::string& text,
                     View view = View::object(), unsigned status = 200) {
  const std::string id = id_in(base);
  view.update({{"base", verbatim(base)}, {"text", verbatim(text)}, {"id", id}});
  return visit.page("editor", id.empty() ? "New rule" : "Edit " + id, view, status);
}

Response editor_with(Visit& visit, const Draft& draft, const std::string& refusal = "") {
  return editor_with(visit, visit.form["base"], draft.text,
                     {{"findings", findings_of(draft)},
                      {"is_sound", !draft.has_errors()},
                      {"refusal", as_sentence(refusal)}},
                     draft.has_errors() || !refusal.empty() ? 422 : 200);
}

// What was typed is never lost: any failure shows it again. After a conflict it is laid over the
// other person's rule, so that saving once more replaces that knowingly.
Response with_draft(Visit& visit, const std::function<Response(const Draft&)>& use) {
  Draft draft;
  try {
    draft = make_draft(*visit.snapshot, visit.form["base"], visit.form["text"]);
    return draft.has_errors() ? editor_with(visit, draft) : use(draft);
  } catch (const EditConflict&) {
    const std::string id = id_in(visit.form["base"]);
    const std::string theirs = read_rule_text(ConsolePaths(visit.settings.state), id);
    const std::vector<ConsoleChange> last = read_changes(visit.database(), INT64_MAX, 1, id);
    const std::string who = last.empty()                     ? "Somebody"
                            : last.front().undone_by.empty() ? last.front().author
                                                             : last.front().undone_by;
    return editor_with(visit, theirs, visit.form["text"],
                       {{"conflict", {{"who", who}, {"theirs", verbatim(theirs)}}}}, 409);
  } catch (const Error& error) {
    return editor_with(visit, draft, error.what());
  }
}

Response editor_of_job(Visit& visit, const JobState& job) {
  if (job.command == "backtest")
    return editor_with(visit, job.context["base"], job.context["text"],
                       {{"backtest", backtest_view(job)}});
  if (job.is_running || job.result.exit_code != 0)
    return visit.page("suggestion", "Make a rule from messages", job_view(job));
  return editor_with(visit, "", as_rule_list(job.result.output), {{"suggestion", job_view(job)}});
}

}  // namespace

Response editor_page(Visit& visit) {
  if (const std::string& id = visit.form["job"]; !id.empty()) {
    const std::optional<JobState> job = visit.site.jobs.find(id);
    if (!job || (job->command != "backtest" && job->command != "suggest"))
      throw HttpError(404, "This result is no longer kept. Run the test again.");
    return editor_of_job(visit, *job);
  }
  if (visit.form["id"].empty()) return editor_with(visit, "", std::string(kFirstDraft));
  const std::string text = read_rule_text(ConsolePaths(visit.settings.state), visit.form["id"]);
  if (text.empty())
    throw HttpError(404,
                    "The console has no such rule. A rule of the admin's files is edited there.");
  return editor_with(visit, text, text);
}

Response check_draft(Visit& visit) {
  return with_draft(visit, [&](const Draft& draft) { return editor_with(visit, draft); });
}

Response test_draft(Visit& visit) {
  return with_draft(visit, [&](const Draft& draft) {
    std::vector<std::string> arguments{
        "/dev/stdin", "--json", "--instead-of=" + ConsolePaths(visit.settings.state).rules()};
    for (const std::string& id : draft.ids) arguments.push_back("--rule=" + id);
    const Form context{{{"base", visit.form["base"]}, {"text", draft.text}}};
    const std::string job = visit.site.jobs.start(
        {{"backtest", visit.session->account.name, context}, arguments, draft.file, kTimeForTests});
    return redirect(address("/editor", {{{"job", job}}}) + "#backtest");
  });
}

Response save_draft(Visit& visit) {
  return with_draft(visit, [&](const Draft& draft) {
    const std::string summary =
        fmt::format("{} the rule{} {}", visit.form["base"].empty() ? "Added" : "Changed",
                    draft.ids.size() == 1 ? "" : "s", join(draft.ids, ", "));
    const std::int64_t change = visit.changer().change_rules(summary, draft.steps);
    visit.tell(
        change == 0 ? "Nothing was changed." : summary + ". The filter loads that within a second.",
        change);
    for (const Diagnostic& warning : draft.findings) visit.tell_error(warning.cause);
    return redirect("/rules/" + percent_encode(draft.ids.front()));
  });
}

Response remove_rule(Visit& visit) {
  const std::string base = as_rule_list(visit.form["base"]);
  if (base.empty()) throw HttpError(400, "No rule was named.");
  const std::string summary = "Removed the rule " + id_in(base);
  visit.tell(summary, visit.changer().change_rules(summary, {{id_in(base), base, ""}}));
  return redirect("/rules?source=console");
}

Response suggest_draft(Visit& visit) {
  std::vector<std::string> arguments{"--out=-"};
  for (const std::string& id : visit.form.all("id"))
    arguments.push_back("--id=" + id_text(parse_id(id).value_or(0)));
  if (arguments.size() < 3) fail("choose three or four messages of one wave first");
  const std::string job = visit.site.jobs.start(
      {{"suggest", visit.session->account.name}, arguments, "", kTimeForTests});
  return redirect(address("/editor", {{{"job", job}}}));
}

}  // namespace riddle::web
