#include "console/site/changer.h"

#include <algorithm>
#include <limits>

#include "base/strings.h"
#include "console/http/exchange.h"
#include "console/site/draft.h"
#include "store/console/database.h"
#include "store/generations/history.h"
#include "store/journal/search.h"
#include "store/marks/marks.h"

namespace riddle::web {
namespace {

constexpr std::string_view kHeld = " held";
constexpr std::chrono::hours kTimeToRetrain{6};

// The learned file's checksum, since it may be no generation yet; and whether a rollback holds.
std::string learned_state(const Settings& settings) {
  const std::string& output = settings.retrain.output;
  return checksum_of(is_missing(output) ? std::string(kNoLearnedRules) : read_file(output, 64))
      .append(History(settings.state, output).hold() ? kHeld : "");
}

std::vector<ChangeStep> steps_of_learning(const std::string& before, const Settings& settings) {
  const std::string after = learned_state(settings);
  if (before == after) return {};
  return {{"learned", before, after}};
}

// The argument with which `riddle rollback` restores the rules that have this checksum.
std::string rollback_target(const Settings& settings, const std::string& checksum) {
  if (checksum == checksum_of(kNoLearnedRules)) return "--empty";
  const History history(settings.state, settings.retrain.output);
  const std::vector<Generation>& all = history.generations();
  const auto found = std::ranges::find(all.rbegin(), all.rend(), checksum, &Generation::checksum);
  if (found == all.rend()) fail("the generation that ran before is no longer kept");
  return std::to_string(found->number);
}

}  // namespace

bool may_make(const Account& account, const ConsoleChange& change) {
  const auto is_a_users = [](const ChangeStep& step) {
    return contains(entry_in(step.target).owner, "@");
  };
  return account.role == AccountRole::admin || change.kind == "mark" ||
         (change.kind == "list" && std::ranges::all_of(change.steps, is_a_users));
}

bool may_undo(const Account& account, const ConsoleChange& change) {
  return change.kind != "release" && !change.steps.empty() && change.undone_by.empty() &&
         may_make(account, change);
}

std::int64_t Changer::change_rules(const std::string& summary, std::vector<ChangeStep> steps) {
  const std::scoped_lock lock(site_.changing);
  std::erase_if(steps, [](const ChangeStep& step) { return step.before == step.after; });
  if (steps.empty()) return 0;
  const std::string file = rule_file_after(steps);
  SqlTransaction transaction(database_, SqlTransaction::Kind::durable_write);
  const std::int64_t number = note("rule", summary, std::move(steps));
  replace_file(paths_.rules(), file, kPrivateFileMode);
  transaction.commit();
  return number;
}

std::int64_t Changer::veto(const std::string& summary, const std::string& id, bool is_vetoed) {
  return make({account_.name, "veto", summary, {{id, "", std::string(is_vetoed ? kVetoed : "")}}});
}

std::int64_t Changer::list(const std::string& summary, std::span<const SenderEntry> entries) {
  std::vector<ChangeStep> steps;
  for (const SenderEntry& entry : entries) {
    if (std::ranges::count(steps, list_target(entry), &ChangeStep::target) == 0)
      steps.push_back({list_target(entry), "", entry.list});
  }
  return make({account_.name, "list", summary, std::move(steps)});
}

ChangeStep Changer::mark(std::string_view label, const std::string& id, std::string_view message) {
  if (!takes_marks(settings_)) {
    fail("{}", is_fleet_node(settings_)
                   ? "this node's rules come from the fleet; mark the message on the trainer"
                   : "marks need a learned file; set retrain.output in the settings");
  }
  const std::string target = id.empty() ? checksum_of(message) : id;
  ChangeStep step{target, value_of("mark", target), std::string(label)};
  add_to_spool(settings_, label, message);
  return step;
}

std::int64_t Changer::note(const std::string& kind, const std::string& summary,
                           std::vector<ChangeStep> steps) {
  return add_change(database_, {account_.name, kind, summary, std::move(steps)});
}

void Changer::start_retraining(bool is_forced) {
  const std::scoped_lock lock(site_.changing);
  if (const auto running = site_.jobs.latest("retrain"); running && running->is_running)
    fail("{} has started a retraining already", running->author);
  const std::string how = is_forced ? ", overruling the checks" : "";
  const ConsoleChange begun{.number = note("generation", "Started a retraining" + how, {})};
  const auto note_outcome = [=, settings = settings_,
                             before = learned_state(settings_)](const JobState& job) {
    const auto json = job.json();
    ConsoleChange change = begun;
    std::string result = json.is_null() ? "failed" : json.value("result", "");
    if (json.contains("generation")) {
      change.steps = steps_of_learning(before, settings);
      result = "generation " + json.at("generation").dump();
    }
    change.summary = fmt::format("Retrained{}: {}", how, result);
    Database database = open_console_database(settings);
    set_outcome(database, change);
  };
  std::vector<std::string> arguments{"--json", "--progress"};
  if (is_forced) arguments.emplace_back("--force");
  site_.jobs.start({{"retrain", account_.name}, arguments, "", kTimeToRetrain, note_outcome});
}

std::int64_t Changer::roll_back(const std::string& summary,
                                const std::vector<std::string>& arguments) {
  const std::scoped_lock lock(site_.changing);
  const std::string before = learned_state(settings_);
  const auto note_any = [&] {
    return before == learned_state(settings_)
               ? 0
               : note("generation", summary, steps_of_learning(before, settings_));
  };
  try {
    site_.jobs.run("rollback", arguments);
  } catch (const Error&) {
    // It also fails if the rules are restored, but cannot be published.
    note_any();
    throw;
  }
  return note_any();
}

// The change is listed first, so that nothing is ever changed under nobody's name.
std::int64_t Changer::make(ConsoleChange change) {
  if (!may_make(account_, change))
    throw HttpError(403, "Only an admin can change rules, or the lists of a whole domain.");
  const std::scoped_lock lock(site_.changing);
  for (ChangeStep& step : change.steps) step.before = value_of(change.kind, step.target);
  std::erase_if(change.steps, [](const ChangeStep& step) { return step.before == step.after; });
  if (change.steps.empty()) return 0;
  change.number = add_change(database_, change);
  try {
    for (const ChangeStep& step : change.steps) store(change.kind, step);
  } catch (const Error&) {
    change.summary += ", which failed on the way";
    set_outcome(database_, change);
    throw;
  }
  return change.number;
}

ConsoleChange Changer::undo(std::int64_t number) {
  const std::scoped_lock lock(site_.changing);
  const std::vector<ConsoleChange> found = read_changes(database_, number, 1);
  if (found.empty() || found.front().number != number)
    throw HttpError(404, "There is no such change.");
  const ConsoleChange& done = found.front();
  if (!may_make(account_, done)) throw HttpError(403, "Only an admin can undo this change.");
  if (!done.undone_by.empty()) fail("{} has undone this already", done.undone_by);
  if (!may_undo(account_, done)) fail("this cannot be undone");

  std::vector<ChangeStep> steps(done.steps.rbegin(), done.steps.rend());
  for (ChangeStep& step : steps) std::swap(step.before, step.after);
  if (done.kind == "rule") {
    replace_file(paths_.rules(), rule_file_after(steps), kPrivateFileMode);
  } else {
    if (std::ranges::any_of(steps, [&](const auto& step) { return was_changed_since(done, step); }))
      fail<EditConflict>("the same thing has been changed again since; undo that change first");
    for (const ChangeStep& step : steps) store(done.kind, step);
  }
  note_undone(database_, number, account_.name);
  return done;
}

// What is as it should be already is no conflict, so an undo that failed can be tried again.
bool Changer::was_changed_since(const ConsoleChange& done, const ChangeStep& reverse) {
  if (done.kind == "mark") return last_mark(reverse.target).number != done.number;
  const std::string now = value_of(done.kind, reverse.target);
  return now != reverse.before && now != reverse.after;
}

ConsoleChange Changer::last_mark(const std::string& target) {
  for (ConsoleChange& change :
       read_changes(database_, std::numeric_limits<std::int64_t>::max(), 1000, target)) {
    if (change.kind == "mark" && change.undone_by.empty()) return std::move(change);
  }
  return {.steps = {{}}};
}

std::string Changer::value_of(const std::string& kind, const std::string& target) {
  if (kind == "generation") return learned_state(settings_);
  if (kind == "veto") return std::string(has_veto(paths_, target) ? kVetoed : "");
  if (kind == "list") return list_with(paths_, entry_in(target).owner, entry_in(target).sender);
  return last_mark(target).steps.front().after;
}

void Changer::store(const std::string& kind, const ChangeStep& step) {
  const auto& [target, before, after, place] = step;
  if (kind == "generation") return store_generation(after);
  if (kind == "veto") return store_veto(paths_, target, !after.empty());
  if (kind == "list") return store_sender_entry(paths_, entry_in(target, after));
  const std::scoped_lock lock(site_.large_work);
  add_to_spool(settings_, after.empty() ? kUndo : after, marked_message(target));
}

std::string Changer::rule_file_after(std::span<ChangeStep> steps) {
  std::vector<RuleText> rules = read_rule_texts(paths_);
  take_steps(steps, rules);
  for (const Diagnostic& finding : check_rules(*site_.snapshot(), rules)) {
    if (finding.is_error) fail("nothing was changed: {}", to_string(Fault(finding)));
  }
  return rule_file_of(rules);
}

void Changer::store_generation(const std::string& value) {
  const std::string target = rollback_target(settings_, value.substr(0, value.find(' ')));
  const auto lift_unless_held = [&] {
    const std::string now = learned_state(settings_);
    if (now != value && now.starts_with(value)) site_.jobs.run("rollback", {"--lift"});
  };
  try {
    site_.jobs.run("rollback", {target});
  } catch (const Error&) {
    lift_unless_held();
    throw;
  }
  lift_unless_held();
}

// A mark outlives the journal's copy. Its step's target is the journal's id, or else a checksum.
std::string Changer::marked_message(const std::string& target) const {
  const std::optional<EntryId> id = parse_id(target);
  if (id && settings_.journal) {
    Database journal = open_journal(settings_);
    if (const auto entry = read_entry(journal, *id); entry && entry->has_copy)
      return read_as_delivered(journal, JournalPaths(settings_), *entry);
  }
  for (const Mark& mark : look_at_marks(settings_).all) {
    if (!mark.is_admins) continue;
    std::string message = message_of(mark);
    if (id ? is_copy_of(message, *id) : checksum_of(message) == target) return message;
  }
  fail("the marked message is no longer kept");
}

}  // namespace riddle::web
