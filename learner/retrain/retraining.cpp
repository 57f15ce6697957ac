#include "learner/retrain/retraining.h"

#include <utility>

#include "base/strings.h"
#include "learner/retrain/pins.h"
#include "learner/retrain/plan.h"
#include "learner/retrain/standing_marks.h"

namespace riddle {
namespace {

bool has_or_had_marks(const Settings& settings) {
  const History history(settings.state, settings.retrain.output);
  const Generation* running = history.current();
  return (running != nullptr && running->origin == kMarkedOrigin) ||
         !look_at_marks(settings).all.empty();
}

StandingMarks sort_out(const Marks& marks, const Settings& settings,
                       const RetrainOptions& options) {
  StandingMarks sorted = sort_out_marks(marks.all, settings.parser, options.threads);
  for (const auto* warnings : {&marks.warnings, &std::as_const(sorted.failures)}) {
    for (const std::string& warning : *warnings) options.warn("warning: " + printable(warning));
  }
  return sorted;
}

Retraining propose_and_judge(const Settings& settings, const History& history,
                             std::span<const Mark> marks, const RetrainOptions& options) {
  Retraining run;
  Proposal& proposal = run.proposal;
  if (settings.retrain.mailboxes.empty()) {
    proposal.refusal_reasons = {"retrain.mailboxes names no mail to learn from"};
  } else {
    for (const std::string& warning : history.warnings()) options.warn("warning: " + warning);
    Diagnostics diagnostics;
    warn_of_unknown_ids(settings.retrain, history, diagnostics);
    for (const Diagnostic& one : diagnostics.sorted()) options.warn(to_string(one));
    proposal = propose(settings, history, marks, options.threads, options.progress);
  }
  run.changes = diff_rules(proposal.running, proposal.candidate);
  const char* result = run.changes.empty() ? "unchanged" : "installed";
  if (proposal.candidate.empty() || (!proposal.refusal_reasons.empty() && !options.force))
    result = "refused";
  run.outcome = {std::time(nullptr), result, proposal.refusal_reasons};
  if (!run.outcome.succeeded())
    run.amendment = amend_running_rules(settings, history, marks, options.threads);
  run.outcome.marks_not_honoured = run.marks_kept().not_honoured;
  return run;
}

}  // namespace

void require_work(const Settings& settings) {
  // Marks bind also at a site that has no mailboxes to learn from.
  if (!settings.retrain.mailboxes.empty() || settings.fleet || !has_or_had_marks(settings))
    plan_of(settings.retrain);
}

Retraining try_retraining(const Settings& settings, const RetrainOptions& options) {
  const History history(settings.state, settings.retrain.output);
  const StandingMarks marks = sort_out(look_at_marks(settings), settings, options);
  return propose_and_judge(settings, history, marks.standing, options);
}

Retraining retrain(const StateLock& lock, const Settings& settings, const RetrainOptions& options) {
  const std::string_view origin = waiting_marks(settings).empty() ? "retrained" : kMarkedOrigin;
  const StandingMarks marks = sort_out(take_in_marks(lock, settings), settings, options);
  for (const Mark& mark : marks.spent) remove_mark(lock, mark);
  require_replaceable(settings.retrain.output);
  History history(settings.state, settings.retrain.output);
  Retraining run = propose_and_judge(settings, history, marks.standing, options);
  auto& [outcome, proposal, changes, amendment] = run;
  if (!amendment.yaml.empty()) {
    amendment.generation =
        history.install(lock, amendment.yaml, amendment.generation, settings.retrain.keep);
  }
  if (outcome.result == "installed") {
    proposal.generation.origin = proposal.refusal_reasons.empty() ? origin : "forced";
    proposal.generation =
        history.install(lock, proposal.yaml, proposal.generation, settings.retrain.keep);
  }
  if (outcome.succeeded()) history.lift_hold(lock);
  return run;
}

}  // namespace riddle
