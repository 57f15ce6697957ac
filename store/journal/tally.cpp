#include "store/journal/tally.h"

#include <algorithm>

#include "base/clock.h"
#include "rules/rule.h"
#include "store/journal/format.h"

namespace riddle {
namespace {

// Every time zone starts its days at a quarter of an hour.
constexpr std::time_t kQuarterHour = 900;
constexpr std::size_t kRecentMessages = 20;

std::time_t period_of_hits(std::time_t time) {
  constexpr std::time_t kHour = 3600;
  const std::time_t length = std::time(nullptr) - time > 2 * kSecondsPerDay ? 6 * kHour : kHour;
  return time - time % length;
}

std::time_t oldest_counted() {
  return std::time(nullptr) - (JournalTally::kDays + 1) * kSecondsPerDay;
}

}  // namespace

bool JournalTally::catch_up(Database& database, std::size_t limit) {
  // If the newest rows were erased, or the journal is another, their numbers are given out again.
  if (database.integer("SELECT id FROM verdicts WHERE number = ?", last_number_) != last_id_)
    *this = {};
  Places known;
  std::vector<std::string> matched;
  std::size_t rows = 0;
  const std::time_t oldest = oldest_counted();
  for (Rows row = database.query(
           "SELECT number, id, rules, messages.label, messages.action, queue_id FROM verdicts "
           "JOIN messages USING (id) WHERE number > ? ORDER BY number LIMIT ?",
           last_number_, limit);
       row.next(); ++rows) {
    last_number_ = row.integer(0);
    const EntryId id = row.integer(1);
    const bool is_new = std::exchange(last_id_, id) != id;
    const std::time_t time = id / kIdsPerSecond;
    if (time < oldest || row.text(5) == kDoctorsQueueId) continue;
    if (is_new) count_message(time, row.text(3), row.text(4));
    std::vector<std::uint32_t>& hits = hits_at(time);
    for (std::string_view packed = row.text(2); !packed.empty();) {
      const std::size_t place = place_of(database, unpack_rule(packed, matched), known);
      std::vector<EntryId>& recent = recent_[place];
      if (!recent.empty() && recent.back() == id) continue;
      if (recent.size() == kRecentMessages) recent.erase(recent.begin());
      recent.push_back(id);
      if (hits.size() <= place) hits.resize(recent_.size());
      ++hits[place];
    }
  }
  age();
  return rows < limit;
}

std::size_t JournalTally::place_of(Database& database, std::int64_t number, Places& known) {
  if (const auto found = known.find(number); found != known.end()) return found->second;
  RuleName name;
  if (Rows row = database.query("SELECT id, file FROM rules WHERE number = ?", number); row.next())
    name = {std::string(row.text(0)), std::string(row.text(1))};
  const auto [entry, is_new] = places_.try_emplace(name, recent_.size());
  if (is_new && free_places_.empty()) {
    recent_.emplace_back();
  } else if (is_new) {
    entry->second = free_places_.back();
    free_places_.pop_back();
  }
  return known[number] = entry->second;
}

std::vector<std::uint32_t>& JournalTally::hits_at(std::time_t time) {
  return hits_[period_of_hits(time)];
}

void JournalTally::count_message(std::time_t time, std::string_view label,
                                 std::string_view action) {
  Counts& counts = counts_[time - time % kQuarterHour];
  ++(label == kHam ? counts.ham : label == kSpam ? counts.spam : counts.other);
  for (const Action refusal : {Action::reject, Action::discard, Action::tempfail})
    counts.refused += action == to_string(refusal) ? 1 : 0;
}

void JournalTally::age() {
  counts_.erase(counts_.begin(), counts_.lower_bound(oldest_counted()));
  hits_.erase(hits_.begin(), hits_.lower_bound(oldest_counted()));
  // Each retraining brings new rules, so those with no hit left make room.
  const EntryId oldest = oldest_counted() * kIdsPerSecond;
  std::erase_if(places_, [&](const auto& rule) {
    std::vector<EntryId>& recent = recent_[rule.second];
    if (!recent.empty() && recent.back() >= oldest) return false;
    recent.clear();
    free_places_.push_back(rule.second);
    return true;
  });
  for (auto period = hits_.begin(); period != hits_.end();) {
    const auto& [start, hits] = *period;
    std::vector<std::uint32_t>& longer = hits_at(start);
    if (&longer == &hits) {
      ++period;
      continue;
    }
    longer.resize(std::max(longer.size(), hits.size()));
    std::ranges::transform(hits, longer, longer.begin(), std::plus());
    period = hits_.erase(period);
  }
}

JournalTally::Counts JournalTally::between(std::time_t start, std::time_t end) const {
  Counts sum;
  for (auto at = counts_.lower_bound(start); at != counts_.end() && at->first < end; ++at) {
    const auto [ham, spam, other, refused] = at->second;
    sum = {sum.ham + ham, sum.spam + spam, sum.other + other, sum.refused + refused};
  }
  return sum;
}

std::map<JournalTally::RuleName, std::size_t> JournalTally::hits_since(std::time_t start) const {
  std::vector<std::size_t> sums(recent_.size());
  for (auto at = hits_.lower_bound(period_of_hits(start)); at != hits_.end(); ++at)
    std::ranges::transform(at->second, sums, sums.begin(), std::plus());
  std::map<RuleName, std::size_t> hits;
  for (const auto& [name, place] : places_) {
    if (sums[place] > 0) hits.emplace_hint(hits.end(), name, sums[place]);
  }
  return hits;
}

std::vector<EntryId> JournalTally::recent_messages(const RuleName& rule) const {
  const auto found = places_.find(rule);
  if (found == places_.end()) return {};
  return {recent_[found->second].rbegin(), recent_[found->second].rend()};
}

}  // namespace riddle
