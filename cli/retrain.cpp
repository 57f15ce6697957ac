#include <algorithm>

#include "cli/options/options.h"
#include "cli/output/learner_output.h"
#include "cli/output/output.h"
#include "cli/output/publishing.h"
#include "cli/output/retrain_output.h"
#include "config/site/site_rules.h"
#include "learner/retrain/trial_record.h"

namespace riddle {
namespace {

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
    require_work(settings_);
    if (!uses_learned_file(settings_)) tell(fmt::format("warning: {}", kLearnedFileUnused));
    if (dry_run_) return conclude(try_retraining(settings_, options()));

    act_as_owner(settings_.state, settings_.process.user);
    const StateLock lock(settings_.state);
    write_last_run(lock, settings_.state, {std::time(nullptr), "unfinished"});
    Retraining run;
    try {
      run = retrain(lock, settings_, options());
    } catch (const Error& error) {
      record(lock, {.outcome = {std::time(nullptr), "failed", {error.what()}}});
      throw;
    }
    record(lock, run);
    const int status = conclude(run);
    if (status != kSuccess && run.amendment.yaml.empty()) return status;
    // Only a warning: the run itself went well.
    daemon_can_load(settings_);
    return std::max(status, publish_change(lock, settings_));
  }

 private:
  RetrainOptions options() {
    const auto begin = [this](const std::string& task) {
      if (logs_stages_) tell(task + "…");
      progress_.begin(task);
    };
    const auto selected = [](const Selection& selection) {
      tell_of_skipped({.failures = selection.failures});
      tell(describe(selection));
    };
    return {force_,
            threads_.count(),
            {begin, [this] { progress_.step(); }, selected, tell_of_reading},
            tell};
  }

  // On a full disk this fails too, and must not hide what became of the rules.
  void record(const StateLock& lock, const Retraining& run) const {
    try {
      write_last_run(lock, settings_.state, run.outcome);
      if (run.proposal.candidate.empty()) return;
      const std::string path = report_path(settings_.state);
      remove_drafts_of(path);
      replace_file(path, to_html(report_on(run)), kPrivateFileMode);
      tell("The report is in " + path);
      write_trial(lock, settings_.state,
                  {run.outcome.time, run.outcome.result, run.proposal.trial});
    } catch (const Error& error) {
      tell(std::string("warning: ") + error.what());
    }
  }

  int conclude(const Retraining& run) const {
    tell_of_retraining(run, settings_.retrain.output, dry_run_, json_);
    return run.outcome.succeeded() ? kSuccess : kFailure;
  }

  ConfigOption config_;
  ThreadsOption threads_;
  bool dry_run_ = false;
  bool force_ = false;
  bool logs_stages_ = false;
  bool json_ = false;
  Settings settings_;
  Progress progress_;
};

}  // namespace

std::unique_ptr<Command> make_retrain() { return std::make_unique<Retrain>(); }

}  // namespace riddle
