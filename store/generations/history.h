// The generations of the learned rules. Each is a copy of the file, and a record of how it came to
// be. Failures throw Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/record.h"
#include "store/state_lock.h"

namespace riddle {

/// How rules did on some mail.
struct ErrorCounts {
  std::size_t messages = 0;
  std::size_t errors = 0;
  std::size_t ham = 0;
  std::size_t ham_lost = 0;
  std::size_t spam = 0;
  std::size_t spam_missed = 0;
};

using Sizes = std::map<std::string, std::size_t>;

constexpr std::string_view kMarkedOrigin = "marked";

/// A learned file that acts as a missing one. Unlike that, it can be held and published.
constexpr std::string_view kNoLearnedRules =
    "# Written by `riddle rollback --empty`. Retraining replaces this file.\n"
    "version: 1\n"
    "rules: []\n";

struct Generation {
  std::uint64_t number = 0;
  std::time_t created = 0;
  /// `retrained`, `forced`, `fleet`, `marked` if marks led to it, `empty` for kNoLearnedRules, or
  /// `found` for a file that something else wrote.
  std::string origin;
  std::string checksum;
  /// The generation that ran before it, or 0.
  std::uint64_t replaced = 0;
  /// Mail that arrived later was not learned from, unless a user had corrected it.
  std::time_t trained_until = 0;
  std::size_t rules = 0;
  /// All the messages that each mailbox and each label had, and by label those learned from.
  Sizes mailbox_sizes;
  Sizes label_sizes;
  Sizes learned_from;
  /// On the newest mail, by rules that had not seen it.
  ErrorCounts trial;
  /// The ids under `veto_rules` that were known by then, so that they stay known.
  std::vector<std::string> vetoed;
};

/// A rollback, which retraining must not undo.
struct Hold {
  std::time_t since = 0;
  std::uint64_t generation = 0;
};

std::string describe(const Hold& hold);
constexpr std::string_view kWayToLiftHold = "`riddle rollback --lift` lets retraining go on";

Record to_record(const ErrorCounts& figures);
Record to_record(const Generation& generation);

class History {
 public:
  /// `output` is the rule file in use.
  History(const std::string& state_folder, std::string output);

  const std::string& output() const { return output_; }
  /// What is wrong with each damaged record. Its generation is passed over.
  const std::vector<std::string>& warnings() const { return warnings_; }
  /// The oldest first.
  const std::vector<Generation>& generations() const { return generations_; }
  const Generation* find(std::uint64_t number) const;
  /// Null if the file in use is missing, or is none of the generations.
  const Generation* current() const;
  /// The file in use is missing, or was emptied by a rollback.
  bool is_nothing_learned() const;
  std::string text_of(const Generation& generation) const;

  /// Makes the file in use a generation, if it is none yet, so that replacing it loses nothing.
  void adopt_current(const StateLock& lock);
  /// The generation of kNoLearnedRules that is in use, or else a new one, still to be restored.
  const Generation& empty_generation(const StateLock& lock);
  /// Fills in the number, the time, the checksum and what it replaces. Then only `keep` generations
  /// stay: the newest, but so that users' marks cannot push out more than half of them.
  Generation install(const StateLock& lock, const std::string& text, Generation generation,
                     std::size_t keep);
  void restore(const StateLock& lock, const Generation& generation);

  std::optional<Hold> hold() const;
  void hold_at(const StateLock& lock, const Generation& generation);
  void lift_hold(const StateLock& lock);

 private:
  std::string path_of(std::uint64_t number, std::string_view extension) const;
  void add(const std::string& text, Generation generation);
  void remove(std::uint64_t number);

  std::string folder_;
  std::string output_;
  std::string hold_path_;
  std::vector<Generation> generations_;
  /// Damaged ones included.
  std::uint64_t last_number_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace riddle
