// Makes each kind of change, lists it under its author, and undoes it. Failures throw Error.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "console/site/installation.h"
#include "store/console/accounts.h"
#include "store/console/changes.h"
#include "store/console/lists.h"

namespace riddle::web {

constexpr std::string_view kVetoed = "vetoed";

/// The target of a step on a sender list, and the way back from it.
inline std::string list_target(const SenderEntry& entry) {
  return entry.owner + " " + entry.sender;
}

inline SenderEntry entry_in(const std::string& target, const std::string& list = "") {
  const std::size_t gap = target.find(' ');
  return {target.substr(0, gap), target.substr(gap + 1), list};
}

/// The help desk may mark, and change the lists of single users.
bool may_make(const Account& account, const ConsoleChange& change);
bool may_undo(const Account& account, const ConsoleChange& change);

/// For one request. What returns a number gives that of the change, or 0 if there was nothing to
/// change.
class Changer {
 public:
  Changer(Installation& site, Database& database, const Account& account)
      : site_(site), database_(database), account_(account) {}

  /// Nothing is saved unless all rules of the site then load. Throws EditConflict.
  std::int64_t change_rules(const std::string& summary, std::vector<ChangeStep> steps);
  std::int64_t veto(const std::string& summary, const std::string& id, bool is_vetoed);
  std::int64_t list(const std::string& summary, std::span<const SenderEntry> entries);

  /// Spools the mark, and returns the step for `note`. `id` is empty for mail from elsewhere than
  /// the journal.
  ChangeStep mark(std::string_view label, const std::string& id, std::string_view message);
  /// If none stands on the message, a change with the number 0 and an empty step.
  ConsoleChange last_mark(const std::string& target);
  /// For what has been done already.
  std::int64_t note(const std::string& kind, const std::string& summary,
                    std::vector<ChangeStep> steps);

  void start_retraining(bool is_forced);
  /// With `arguments` for `riddle rollback`.
  std::int64_t roll_back(const std::string& summary, const std::vector<std::string>& arguments);

  /// Returns what it had been. Throws EditConflict if the same thing has changed again since.
  ConsoleChange undo(std::int64_t number);

 private:
  std::int64_t make(ConsoleChange change);
  std::string value_of(const std::string& kind, const std::string& target);
  bool was_changed_since(const ConsoleChange& done, const ChangeStep& reverse);
  void store(const std::string& kind, const ChangeStep& step);
  std::string rule_file_after(std::span<ChangeStep> steps);
  void store_generation(const std::string& value);
  std::string marked_message(const std::string& target) const;

  Installation& site_;
  Database& database_;
  const Account& account_;
  const std::shared_ptr<const Snapshot> snapshot_ = site_.snapshot();
  const Settings& settings_ = snapshot_->settings;
  const ConsolePaths paths_{settings_.state};
};

}  // namespace riddle::web
