#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/diff_output.h"
#include "cli/output/learner_output.h"
#include "cli/output/output.h"
#include "cli/output/publishing.h"
#include "config/site_rules.h"
#include "console/report/report.h"
#include "learner/retrain/amendment.h"
#include "learner/retrain/pins.h"
#include "learner/retrain/plan.h"
#include "learner/retrain/proposal.h"
#include "learner/retrain/standing_marks.h"
#include "learner/retrain/trial_record.h"
#include "store/generations/last_run.h"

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

class Retrain : public Command {
 public:
  void declare(Arguments& arguments) override {
    config_.declare(arguments);
    arguments.flag("-n,--dry-run", "Print what would change, and write nothing", dry_run_);
    arguments.flag("--force", "Install the candidate whatever speaks against it", force_);
    arguments.flag("--json", "Print the results as JSON", json_);
    arguments.flag("--progress", "Write a line as each stage begins, also if stderr is no terminal",
                   logs_stages_);
    threads_.declare(arguments);
    arguments.examples(
        "  riddle retrain --config riddle.yaml --dry-run\n"
        "  riddle retrain --config riddle.yaml\n\n"
        "The exit code is 1 if the candidate is refused.");
  }

  int run() override {
    settings_ = with_vetoes(config_.settings_with_learned_file());
    // Marks bind also at a site that has no mailboxes to learn from.
    if (learns() || settings_.fleet || !has_or_had_marks()) plan_of(settings_.retrain);
    if (!uses_learned_file(settings_)) {
      tell(fmt::format("warning: {}", kLearnedFileUnused));
    }
    if (dry_run_) {
      const History history(settings_.state, settings_.retrain.output);
      return conclude(propose_and_judge(history, sort_out(look_at_marks(settings_)).standing));
    }
    act_as_owner(settings_.state, settings_.process.user);
    const StateLock lock(settings_.state);
    write_last_run(lock, settings_.state, {std::time(nullptr), "unfinished"});
    LastRun outcome;
    try {
      outcome = retrain(lock);
    } catch (const Error& error) {
      record(lock, {std::time(nullptr), "failed", {error.what()}});
      throw;
    }
    record(lock, outcome);
    const int status = conclude(outcome);
    if (status != kSuccess && amendment_.yaml.empty()) return status;
    // Only a warning: the run itself went well.
    daemon_can_load(settings_);
    return std::max(status, publish_change(lock, settings_));
  }

 private:
  bool learns() const { return !settings_.retrain.mailboxes.empty(); }

  bool has_or_had_marks() const {
    const History history(settings_.state, settings_.retrain.output);
    const Generation* running = history.current();
    return (running != nullptr && running->origin == kMarkedOrigin) ||
           !look_at_marks(settings_).all.empty();
  }

  StandingMarks sort_out(const Marks& marks) const {
    StandingMarks sorted = sort_out_marks(marks.all, settings_.parser, threads_.count());
    for (const auto* warnings : {&marks.warnings, &std::as_const(sorted.failures)}) {
      for (const std::string& warning : *warnings) tell("warning: " + printable(warning));
    }
    return sorted;
  }

  LastRun propose_and_judge(const History& history, std::span<const Mark> marks) {
    proposal_ = make_proposal(history, marks);
    LastRun outcome = outcome_for_proposal();
    if (!outcome.succeeded())
      amendment_ = amend_running_rules(settings_, history, marks, threads_.count());
    outcome.marks_not_honoured = marks_kept(outcome).not_honoured;
    return outcome;
  }

  const MarksKept& marks_kept(const LastRun& outcome) const {
    return outcome.succeeded() ? proposal_.marks : amendment_.marks;
  }

  Proposal make_proposal(const History& history, std::span<const Mark> marks) const {
    if (!learns()) {
      Proposal none;
      none.refusal_reasons = {"retrain.mailboxes names no mail to learn from"};
      return none;
    }
    for (const std::string& warning : history.warnings()) tell("warning: " + warning);
    Diagnostics diagnostics;
    warn_of_unknown_ids(settings_.retrain, history, diagnostics);
    for (const Diagnostic& one : diagnostics.sorted()) tell(to_string(one));
    Progress progress;
    return propose(settings_, history, marks, threads_.count(),
                   {.begin =
                        [&](const std::string& task) {
                          if (logs_stages_) tell(task + "…");
                          progress.begin(task);
                        },
                    .step = [&] { progress.step(); },
                    .selected =
                        [](const Selection& selection) {
                          tell_of_skipped({.failures = selection.failures});
                          tell(describe(selection));
                        },
                    .read = tell_of_reading});
  }

  RuleDiff changes() const { return diff_rules(proposal_.running, proposal_.candidate); }

  LastRun outcome_for_proposal() const {
    const char* result = changes().empty() ? "unchanged" : "installed";
    if (proposal_.candidate.empty() || (!proposal_.refusal_reasons.empty() && !force_)) {
      result = "refused";
    }
    return {std::time(nullptr), result, proposal_.refusal_reasons};
  }

  LastRun retrain(const StateLock& lock) {
    const std::string_view origin = waiting_marks(settings_).empty() ? "retrained" : kMarkedOrigin;
    const StandingMarks marks = sort_out(take_in_marks(lock, settings_));
    for (const Mark& mark : marks.spent) remove_mark(lock, mark);
    require_replaceable(settings_.retrain.output);
    History history(settings_.state, settings_.retrain.output);
    LastRun outcome = propose_and_judge(history, marks.standing);
    if (!amendment_.yaml.empty()) {
      amendment_.generation =
          history.install(lock, amendment_.yaml, amendment_.generation, settings_.retrain.keep);
    }
    if (outcome.result == "installed") {
      proposal_.generation.origin = proposal_.refusal_reasons.empty() ? origin : "forced";
      proposal_.generation =
          history.install(lock, proposal_.yaml, proposal_.generation, settings_.retrain.keep);
    }
    if (outcome.succeeded()) history.lift_hold(lock);
    return outcome;
  }

  // On a full disk this fails too, and must not hide what became of the rules.
  void record(const StateLock& lock, const LastRun& outcome) const {
    try {
      write_last_run(lock, settings_.state, outcome);
      if (outcome.result == "failed" || proposal_.candidate.empty()) return;
      const std::string path = report_path(settings_.state);
      remove_drafts_of(path);
      replace_file(path, to_html(report_on(outcome)), kPrivateFileMode);
      tell("The report is in " + path);
      write_trial(lock, settings_.state, {outcome.time, outcome.result, proposal_.trial});
    } catch (const Error& error) {
      tell(std::string("warning: ") + error.what());
    }
  }

  Report report_on(const LastRun& outcome) const {
    const bool installed = outcome.result == "installed";
    return {installed ? fmt::format("riddle: generation {}", proposal_.generation.number)
                      : "riddle: a candidate, " + outcome.result,
            {fmt::format("Learned on {}. The rates, charts and misfiled messages are of the newest "
                         "{}, judged by rules learned without them.",
                         local_time(outcome.time),
                         count_of(proposal_.generation.trial.messages, "message")),
             "The rules shown were then learned from all the mail, and their counts are of all."},
            outcome.reasons,
            proposal_.trial,
            proposal_.mistakes,
            proposal_.candidate,
            proposal_.running.empty() ? "" : "the rules that were running",
            changes()};
  }

  int conclude(const LastRun& outcome) const {
    if (proposal_.calibration) tell_of_budget(*proposal_.calibration, proposal_.suspects);
    if (json_) {
      print(json_line(to_json(outcome)));
    } else if (!proposal_.candidate.empty()) {
      print((dry_run_ ? diff_text(changes()) : "") + errors_text(proposal_));
    }
    tell_of_marks(marks_kept(outcome));
    for (const std::string& reason : outcome.reasons) {
      tell((outcome.succeeded() ? "overridden: " : "refused: ") + reason);
    }
    if (!outcome.succeeded()) {
      tell(proposal_.candidate.empty() ? "The running rules stay."
                                       : "The running rules stay; --force overrides this.");
      if (!amendment_.yaml.empty()) {
        tell(dry_run_
                 ? "Their narrow rules for marks would change."
                 : fmt::format("Only their narrow rules for marks have changed, as generation {}.",
                               amendment_.generation.number));
      }
      return kFailure;
    }
    if (!json_) print(success_text(outcome));
    return kSuccess;
  }

  std::string success_text(const LastRun& outcome) const {
    if (outcome.result == "unchanged") return "The candidate equals the running rules.\n";
    if (dry_run_) return "The candidate would be installed.\n";
    return fmt::format("Installed generation {} at {}: {}.\n", proposal_.generation.number,
                       printable(settings_.retrain.output), diff_summary(changes()));
  }

  Json to_json(const LastRun& outcome) const {
    Json json = to_record(outcome);
    json["dry_run"] = dry_run_;
    if (proposal_.generation.number > 0) json["generation"] = proposal_.generation.number;
    if (!dry_run_ && !amendment_.yaml.empty()) json["generation"] = amendment_.generation.number;
    if (const MarksKept& kept = marks_kept(outcome); kept.marks > 0)
      json.update({{"marks", kept.marks}, {"narrow_rules", kept.narrow_rules}});
    if (proposal_.calibration)
      json["budget"] = budget_json(*proposal_.calibration, proposal_.suspects);
    if (proposal_.candidate.empty()) return json;
    json.update({{"rules", proposal_.generation.rules},
                 {"learned_from", proposal_.generation.learned_from},
                 {"trial", to_record(proposal_.generation.trial)},
                 {"comparison",
                  {{"candidate", to_record(proposal_.comparison.candidate)},
                   {"running", to_record(proposal_.comparison.running)}}},
                 {"changes", diff_json(changes())}});
    return json;
  }

  ConfigOption config_;
  ThreadsOption threads_;
  bool dry_run_ = false;
  bool force_ = false;
  bool logs_stages_ = false;
  bool json_ = false;
  Settings settings_;
  Proposal proposal_;
  Amendment amendment_;
};

}  // namespace

std::unique_ptr<Command> make_retrain() { return std::make_unique<Retrain>(); }

}  // namespace riddle
