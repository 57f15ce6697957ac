// Running counts of the journal's labels and rule hits. To count a million rows takes seconds, so
// each is counted once, and stays counted for 30 days even if the journal drops it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "store/journal/entry.h"
#include "store/journal/sqlite.h"

namespace riddle {

/// For one thread at a time.
class JournalTally {
 public:
  static constexpr int kDays = 30;

  struct Counts {
    std::size_t ham = 0;
    std::size_t spam = 0;
    /// With another label, or none.
    std::size_t other = 0;
    /// Of all those, the ones that were rejected, discarded or put off.
    std::size_t refused = 0;

    std::size_t all() const { return ham + spam + other; }
  };

  /// A rule's id, and its file as the daemon spelled it.
  using RuleName = std::pair<std::string, std::string>;

  /// Counts up to `limit` new verdicts, and returns whether that was all. Throws Error.
  bool catch_up(Database& database, std::size_t limit);

  /// Both times are taken to the quarter of an hour.
  Counts between(std::time_t start, std::time_t end) const;
  /// In how many messages each rule triggered. `start` is taken to the hour, or to six hours if
  /// that is more than two days ago.
  std::map<RuleName, std::size_t> hits_since(std::time_t start) const;
  /// The last 20, the newest first.
  std::vector<EntryId> recent_messages(const RuleName& rule) const;

 private:
  using Places = std::unordered_map<std::int64_t, std::size_t>;

  std::size_t place_of(Database& database, std::int64_t number, Places& known);
  std::vector<std::uint32_t>& hits_at(std::time_t time);
  void count_message(std::time_t time, std::string_view label, std::string_view action);
  void age();

  std::int64_t last_number_ = 0;
  EntryId last_id_ = 0;
  /// These two are by the time at which their period starts.
  std::map<std::time_t, Counts> counts_;
  std::map<std::time_t, std::vector<std::uint32_t>> hits_;
  /// Each rule's place in the lists of `hits_`, and in `recent_`.
  std::map<RuleName, std::size_t> places_;
  std::vector<std::vector<EntryId>> recent_;
  std::vector<std::size_t> free_places_;
};

}  // namespace riddle
