#include "learner/retrain/proposal.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include "learner/retrain/narrow_rule.h"
#include "learner/retrain/pins.h"
#include "learner/retrain/plan.h"
#include "learner/retrain/trial.h"
#include "learner/training.h"
#include "rules/file/rule_loader.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

// On mail that both have seen, the place of the cut alone makes small differences.
constexpr double kSlackOnSeenMail = 0.01;

// One message more can move the catch by two points, by chance alone, and a mark may cost only one.
constexpr std::size_t kMarksLearnedAtOnce = 5;
constexpr double kMostCatchLostByMark = 0.01 / kMarksLearnedAtOnce;

std::vector<Row> only(std::vector<Row> rows, const Bits& among) {
  std::erase_if(rows, [&](Row row) { return !among.has(row); });
  return rows;
}

std::vector<Row> unmarked_rows(const Corpus& corpus) {
  std::vector<Row> rows = corpus.all_rows();
  std::erase_if(rows, [&](Row row) { return corpus.samples[row].is_marked; });
  return rows;
}

// Ham that looks like spam raises the cut, for everybody. Narrow rules alone cost nothing.
bool costs_too_much(std::size_t marks, const Calibration& with_marks,
                    const std::optional<Calibration>& without_marks) {
  if (!without_marks) return false;
  const Share before = without_marks->spam_caught;
  const double least = static_cast<double>(before.count) - static_cast<double>(marks) *
                                                               kMostCatchLostByMark *
                                                               static_cast<double>(before.of);
  return static_cast<double>(with_marks.spam_caught.count) < least;
}

// A file that `learn` wrote has no record, but each rule's figures tell.
std::size_t messages_behind(const RuleSet& set) {
  for (const Rule& rule : set.rules) {
    if (rule.covered && rule.coverage > 0) {
      return std::llround(static_cast<double>(*rule.covered) / *rule.coverage);
    }
  }
  return 0;
}

class Proposer {
 public:
  Proposer(const Settings& settings, const History& history, std::span<const Mark> marks,
           unsigned threads, const RetrainProgress& progress)
      : site_(settings),
        settings_(settings.retrain),
        history_(history),
        marks_(marks),
        progress_(progress),
        plan_(plan_of(settings_)),
        options_{settings.parser, plan_.exclusions, threads, progress.step} {
    plan_.setup.parameters.threads = threads;
    options_.weight_of = [this](const std::string& source) {
      const auto found = selection_.picks.find(source);
      if (found == selection_.picks.end()) return 0.0;
      return found->second.is_correction ? settings_.correction_weight : 1;
    };
    options_.is_marked = [this](const std::string& source) {
      return selection_.picks.find(source)->second.is_marked;
    };
  }

  Proposal propose() {
    load_running_rules();
    pinned_ = find_pinned_rules(settings_, result_.running, history_);
    progress_.begin("Looking through the mailboxes");
    selection_ = select_mail(settings_, std::time(nullptr), options_.threads);
    progress_.selected(selection_);
    for (std::string& one : refusal_reasons_for(selection_, history_)) refuse(std::move(one));
    if (selection_.mail.labels.size() == selection_.label_sizes.size()) {
      try {
        learn_and_try();
      } catch (const TooLittleMail& error) {
        refuse(error.what());
      }
    }
    if (const std::optional<Hold> hold = history_.hold())
      refuse(describe(*hold) + "; " + std::string(kWayToLiftHold));
    return std::move(result_);
  }

 private:
  void refuse(std::string reason) { result_.refusal_reasons.push_back(std::move(reason)); }

  void load_running_rules() {
    if (history_.is_nothing_learned()) return;
    const Generation* known = history_.current();
    seen_.installed = known == nullptr ? written_at(settings_.output) : known->created;
    seen_.trained_until = known == nullptr ? seen_.installed : known->trained_until;
    try {
      result_.running = load_rules(std::span(&settings_.output, 1));
    } catch (const Error& error) {
      refuse(fmt::format("the running rules cannot be loaded for comparison: {}", error.what()));
    }
  }

  void learn_and_try() {
    progress_.begin("Reading mail");
    const std::size_t mailboxes = selection_.mail.mailboxes.size();
    take_marks();
    const Trainer trainer(selection_.mail, options_);
    const Corpus& corpus = trainer.corpus();
    progress_.read(corpus);
    count_only_what_was_read(corpus, mailboxes);

    progress_.begin("Learning from all the mail");
    learn_with_or_without_marks(trainer);
    describe_generation(corpus);
  }

  // Wrong marks stay, and must neither cost catch nor stop every later run.
  void learn_with_or_without_marks(const Trainer& trainer) {
    const Corpus& corpus = trainer.corpus();
    const std::vector<Row> all = corpus.all_rows();
    const std::vector<Row> unmarked = unmarked_rows(corpus);
    const std::size_t marks = all.size() - unmarked.size();
    const Learned with_marks = learn(corpus, all);
    std::optional<Learned> plain;
    const auto without_marks = [&]() -> const Learned& {
      if (plain) return *plain;
      progress_.begin("Learning without the marks");
      return plain.emplace(learn(corpus, unmarked));
    };
    if (marks == 0 || !with_marks.calibration ||
        !costs_too_much(marks, *with_marks.calibration, without_marks().calibration)) {
      const std::size_t earlier_reasons = result_.refusal_reasons.size();
      try_candidate(trainer, with_marks, all);
      if (marks == 0 || result_.refusal_reasons.size() == earlier_reasons) return;
      result_.refusal_reasons.resize(earlier_reasons);
    }
    try_candidate(trainer, without_marks(), unmarked);
  }

  void try_candidate(const Trainer& trainer, const Learned& learned,
                     std::span<const Row> learned_from) {
    const Corpus& corpus = trainer.corpus();
    result_.calibration = learned.calibration;
    if (learned.calibration) result_.suspects = suspects_in(corpus, *learned.calibration);
    const Trained trained = bind_and_measure(trainer, learned.rules);
    const std::vector<Row> held_out =
        run_trial(trainer, learned_from, newest_rows(corpus, selection_, seen_));
    refuse_useless_candidate();
    if (!result_.running.empty())
      compare_with_running(trainer, without_misfiled(held_out), trained);
    result_.candidate = {trained.rules};
    result_.yaml = to_learned_yaml(
        trained.rules, fmt::format("retrain with {}", plan_.setup.algorithm.name),
        fmt::format("from {}. Coverage and accuracy are on that mail.\nRetraining replaces this "
                    "file, except for the rules in retrain.pinned_rules.",
                    describe_mail(corpus)));
  }

  // Until its batch is whole, a mark changes no weight: nor may the move that came with it.
  void take_marks() {
    const std::size_t learned_from = marks_.size() - marks_.size() % kMarksLearnedAtOnce;
    add_marks(marks_.first(learned_from), selection_);
    options_.is_withheld = [this, waiting = marks_.subspan(learned_from)](const std::string& source,
                                                                          std::uint64_t identity) {
      return selection_.picks.find(source)->second.is_fresh &&
             std::ranges::count(waiting, identity, &Mark::identity) != 0;
    };
  }

  Trained bind_and_measure(const Trainer& trainer, const RuleSet& learned) {
    const auto bind = [&](const std::set<std::string>& too_wide) {
      RuleSet rules = learned;
      add_narrow_rules(site_, marks_, too_wide, options_.threads, rules);
      return trainer.measure(rules);
    };
    Trained trained = bind({});
    if (const auto too_wide = too_wide_rules(trained.rules, trainer.corpus()); !too_wide.empty())
      trained = bind(too_wide);
    result_.marks = check_marks(site_, marks_, trained.rules, options_.threads);
    return trained;
  }

  // Users go on moving and purging mail while it is read.
  void count_only_what_was_read(const Corpus& corpus, std::size_t mailboxes) {
    const LabelledMail& mail = selection_.mail;
    std::map<std::string, Share> by_label;
    for (std::size_t i = 0; i < mailboxes; ++i) {
      const std::string& label = mail.labels[mail.label_of_mailbox[i]];
      const std::string& path = mail.mailboxes[i].path;
      const std::size_t picked = selection_.picks_in_mailbox[path];
      const std::size_t gone = picked - std::min(picked, corpus.taken[i]);
      by_label[label] = {by_label[label].count + picked - gone, by_label[label].of + picked};
      selection_.mailbox_sizes[path] -= std::min(gone, selection_.mailbox_sizes[path]);
      selection_.label_sizes[label] -= std::min(gone, selection_.label_sizes[label]);
    }
    for (const auto& [label, still_there] : by_label) require_most_of(label, still_there);
    if (result_.refusal_reasons.empty())
      result_.refusal_reasons = refusal_reasons_for(selection_, history_);
  }

  Learned learn(const Corpus& corpus, std::span<const Row> rows) const {
    Learned learned = learn_rules(corpus, plan_.setup, rows);
    learned.rules.path = settings_.output;
    pin(pinned_, learned.rules);
    return learned;
  }

  // To call a misfiled message what it is would count as a mistake.
  std::vector<Row> without_misfiled(std::span<const Row> rows) const {
    return without(rows, result_.calibration ? result_.calibration->left_out : std::vector<Row>());
  }

  // Returns the rows that were tried.
  std::vector<Row> run_trial(const Trainer& trainer, std::span<const Row> rows,
                             const std::vector<Row>& held_out) {
    progress_.begin("Learning without the newest mail");
    const Corpus& corpus = trainer.corpus();
    const std::vector<Row> training = without(rows, held_out);
    const Matcher matcher(as_written(learn(corpus, training).rules));
    Evaluator evaluator(matcher, {options_.parser}, kMistakesToShow);
    const Bits read = trainer.evaluate(held_out, evaluator);
    result_.trial = evaluator.scorecard();
    result_.mistakes = evaluator.mistakes();
    if (const auto budget = plan_.setup.parameters.max_false_positives) {
      const auto is_ham = [&](Row row) { return corpus.labels[corpus.samples[row].label] == kHam; };
      const auto ham = static_cast<std::size_t>(std::ranges::count_if(training, is_ham));
      const auto trusted =
          static_cast<std::size_t>(std::ranges::count_if(without_misfiled(training), is_ham));
      refuse_if_over_budget(result_.trial.ham_lost(), *budget, {ham - trusted, ham},
                            result_.refusal_reasons);
    }
    return only(held_out, read);
  }

  // The folds of a budget have tried all the mail, and the trial only the newest.
  void refuse_useless_candidate() {
    const std::optional<Calibration>& folds = result_.calibration;
    refuse_if_useless(folds ? folds->spam_caught : result_.trial.spam_caught(),
                      folds ? folds->ham_lost : result_.trial.ham_lost(), result_.refusal_reasons);
  }

  void compare_with_running(const Trainer& trainer, const std::vector<Row>& held_out,
                            const Trained& candidate) {
    progress_.begin("Comparing with the running rules");
    const Corpus& corpus = trainer.corpus();
    const Matcher matcher(result_.running);
    Evaluator evaluator(matcher, {options_.parser});
    // Marked mail is a sample of nothing but mistakes.
    const Bits read = trainer.evaluate(unmarked_rows(corpus), evaluator);
    refuse_if_swapped("the running rules", evaluator.scorecard().ham_lost(),
                      evaluator.scorecard().spam_caught(), result_.refusal_reasons);

    std::vector<Row> unseen = only(held_out, read);
    std::erase_if(
        unseen, [&](Row row) { return seen_.includes(pick_of(corpus.samples[row], selection_)); });
    result_.comparison = compare_on(unseen, corpus, result_.trial, evaluator.scorecard());
    refuse_if_worse(result_.comparison, "new messages", 0, result_.refusal_reasons);
    // This one needs no new mail, and tries the very rules that would be installed.
    const std::vector<Row> seen =
        only(without_misfiled(corpus.all_rows()), read & candidate.rows_read);
    refuse_if_worse(compare_on(seen, corpus, candidate.scorecard, evaluator.scorecard()),
                    "messages that it was learned from", kSlackOnSeenMail, result_.refusal_reasons);
    refuse_if_less_mail_than_learn_had();
  }

  void refuse_if_less_mail_than_learn_had() {
    const Generation* known = history_.current();
    if (known != nullptr && !known->label_sizes.empty()) return;
    std::size_t now = 0;
    for (const auto& [label, size] : selection_.label_sizes) now += size;
    refuse_if_collapsed({{"the mail", messages_behind(result_.running.front())}},
                        {{"the mail", now}}, result_.refusal_reasons);
  }

  void describe_generation(const Corpus& corpus) {
    Generation& generation = result_.generation;
    generation.rules = result_.candidate.front().rules.size();
    generation.mailbox_sizes = selection_.mailbox_sizes;
    generation.label_sizes = selection_.label_sizes;
    const std::vector<std::string> unknown =
        unknown_ids(settings_.veto_rules, result_.running, history_);
    std::ranges::copy_if(
        settings_.veto_rules, std::back_inserter(generation.vetoed),
        [&](const std::string& id) { return std::ranges::count(unknown, id) == 0; });
    for (const Sample& sample : corpus.samples) {
      ++generation.learned_from[corpus.labels[sample.label]];
      const Pick& pick = pick_of(sample, selection_);
      if (!pick.is_fresh)
        generation.trained_until = std::max(generation.trained_until, pick.arrived);
    }
    const Share errors = result_.trial.errors();
    const Share lost = result_.trial.ham_lost();
    const Share missed = result_.trial.spam_missed();
    generation.trial = {errors.of, errors.count, lost.of, lost.count, missed.of, missed.count};
  }

  const Settings& site_;
  const RetrainSettings& settings_;
  const History& history_;
  std::span<const Mark> marks_;
  const RetrainProgress& progress_;
  Plan plan_;
  CorpusOptions options_;
  std::vector<Rule> pinned_;
  Selection selection_;
  SeenByRunningRules seen_;
  Proposal result_;
};

}  // namespace

Proposal propose(const Settings& settings, const History& history, std::span<const Mark> marks,
                 unsigned threads, const RetrainProgress& progress) {
  return Proposer(settings, history, marks, threads, progress).propose();
}

}  // namespace riddle
