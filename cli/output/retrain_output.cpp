#include "cli/output/retrain_output.h"

#include "base/clock.h"
#include "base/strings.h"
#include "cli/output/diff_output.h"
#include "cli/output/learner_output.h"
#include "cli/output/output.h"

namespace riddle {
namespace {

std::string errors_text(const Proposal& proposal) {
  std::vector<std::vector<std::string>> rows{{"", "Messages", "Errors", "Ham lost", "Spam missed"}};
  const auto add = [&](const char* name, const ErrorCounts& figures) {
    if (figures.messages == 0) return;
    rows.push_back({name, std::to_string(figures.messages), std::to_string(figures.errors),
                    fmt::format("{} of {}", figures.ham_lost, figures.ham),
                    fmt::format("{} of {}", figures.spam_missed, figures.spam)});
  };
  add("Candidate, on the newest mail", proposal.generation.trial);
  add("Candidate, on mail new to both", proposal.comparison.candidate);
  add("Running rules, on the same", proposal.comparison.running);
  return rows.size() == 1 ? "" : table(rows, ~1U);
}

void tell_of_marks(const MarksKept& kept) {
  if (kept.marks == 0) return;
  tell(fmt::format("{}, with {}.", count_of(kept.marks, "marked message"),
                   count_of(kept.narrow_rules, "narrow rule")));
  for (const std::string& sentence : kept.not_honoured) tell("warning: " + sentence);
}

std::string success_text(const Retraining& run, const std::string& path, bool is_dry_run) {
  if (run.outcome.result == "unchanged") return "The candidate equals the running rules.\n";
  if (is_dry_run) return "The candidate would be installed.\n";
  return fmt::format("Installed generation {} at {}: {}.\n", run.proposal.generation.number,
                     printable(path), diff_summary(run.changes));
}

Json retraining_json(const Retraining& run, bool is_dry_run) {
  Json json = to_record(run.outcome);
  json["dry_run"] = is_dry_run;
  if (run.proposal.generation.number > 0) json["generation"] = run.proposal.generation.number;
  if (!is_dry_run && !run.amendment.yaml.empty())
    json["generation"] = run.amendment.generation.number;
  if (const MarksKept& kept = run.marks_kept(); kept.marks > 0)
    json.update({{"marks", kept.marks}, {"narrow_rules", kept.narrow_rules}});
  if (run.proposal.calibration)
    json["budget"] = budget_json(*run.proposal.calibration, run.proposal.suspects);
  if (run.proposal.candidate.empty()) return json;
  json.update({{"rules", run.proposal.generation.rules},
               {"learned_from", run.proposal.generation.learned_from},
               {"trial", to_record(run.proposal.generation.trial)},
               {"comparison",
                {{"candidate", to_record(run.proposal.comparison.candidate)},
                 {"running", to_record(run.proposal.comparison.running)}}},
               {"changes", diff_json(run.changes)}});
  return json;
}

}  // namespace

void tell_of_retraining(const Retraining& run, const std::string& path, bool is_dry_run,
                        bool as_json) {
  if (run.proposal.calibration) tell_of_budget(*run.proposal.calibration, run.proposal.suspects);
  if (as_json) {
    print(json_line(retraining_json(run, is_dry_run)));
  } else if (!run.proposal.candidate.empty()) {
    print((is_dry_run ? diff_text(run.changes) : "") + errors_text(run.proposal));
  }
  tell_of_marks(run.marks_kept());
  for (const std::string& reason : run.outcome.reasons) {
    tell((run.outcome.succeeded() ? "overridden: " : "refused: ") + reason);
  }
  if (!run.outcome.succeeded()) {
    tell(run.proposal.candidate.empty() ? "The running rules stay."
                                        : "The running rules stay; --force overrides this.");
    if (!run.amendment.yaml.empty()) {
      tell(is_dry_run
               ? "Their narrow rules for marks would change."
               : fmt::format("Only their narrow rules for marks have changed, as generation {}.",
                             run.amendment.generation.number));
    }
    return;
  }
  if (!as_json) print(success_text(run, path, is_dry_run));
}

Report report_on(const Retraining& run) {
  const bool installed = run.outcome.result == "installed";
  return {installed ? fmt::format("riddle: generation {}", run.proposal.generation.number)
                    : "riddle: a candidate, " + run.outcome.result,
          {fmt::format("Learned on {}. The rates, charts and misfiled messages are of the newest "
                       "{}, judged by rules learned without them.",
                       local_time(run.outcome.time),
                       count_of(run.proposal.generation.trial.messages, "message")),
           "The rules shown were then learned from all the mail, and their counts are of all."},
          run.outcome.reasons,
          run.proposal.trial,
          run.proposal.mistakes,
          run.proposal.candidate,
          run.proposal.running.empty() ? "" : "the rules that were running",
          run.changes};
}

}  // namespace riddle
