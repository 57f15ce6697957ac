#include "store/console/changes.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/strings.h"
#include "store/journal/format.h"

namespace riddle {
namespace {

constexpr std::int64_t kMaxChanges = 50'000;

std::string packed_steps(const ConsoleChange& change) {
  std::string packed;
  for (const auto& [target, before, after, place] : change.steps)
    pack_texts(std::array{target, before, after, std::to_string(place)}, packed);
  return packed;
}

std::vector<ChangeStep> unpack_steps(std::string_view packed) {
  std::vector<ChangeStep> steps;
  while (!packed.empty()) {
    std::vector<std::string> texts = unpack_texts(packed);
    texts.resize(4);
    steps.push_back({texts[0], texts[1], texts[2],
                     static_cast<std::size_t>(parse_number(texts[3]).value_or(0))});
  }
  return steps;
}

}  // namespace

std::int64_t add_change(Database& database, const ConsoleChange& change) {
  database.run("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, '', 0)", std::time(nullptr),
               change.author, change.kind, change.summary, Blob{packed_steps(change)});
  const std::int64_t number = database.integer("SELECT last_insert_rowid()");
  database.run("DELETE FROM changes WHERE number <= ?", number - kMaxChanges);
  return number;
}

void set_outcome(Database& database, const ConsoleChange& change) {
  database.run("UPDATE changes SET summary = ?, steps = ? WHERE number = ?", change.summary,
               Blob{packed_steps(change)}, change.number);
}

void note_undone(Database& database, std::int64_t number, const std::string& author) {
  database.run("UPDATE changes SET undone_by = ?, undone_at = ? WHERE number = ?", author,
               std::time(nullptr), number);
}

std::vector<ConsoleChange> read_changes(Database& database, std::int64_t last, std::size_t limit,
                                        std::string_view target) {
  std::vector<ConsoleChange> changes;
  for (Rows row = database.query(
           "SELECT author, kind, summary, steps, number, time, undone_by, undone_at FROM changes "
           "WHERE number <= ?1 AND (?3 OR instr(steps, ?2)) ORDER BY number DESC",
           last, Blob{target}, target.empty());
       changes.size() < limit && row.next();) {
    const auto text = [&](int column) { return std::string(row.text(column)); };
    std::vector<ChangeStep> steps = unpack_steps(row.text(3));
    if (!target.empty() && std::ranges::count(steps, target, &ChangeStep::target) == 0) continue;
    changes.push_back({text(0), text(1), text(2), std::move(steps), row.integer(4), row.integer(5),
                       text(6), row.integer(7)});
  }
  return changes;
}

void erase_changes(Database& database, const std::function<bool(std::string_view)>& is_meant) {
  const auto names_it = [&](const ChangeStep& step) {
    return is_meant(step.target) || is_meant(step.before) || is_meant(step.after);
  };
  SqlTransaction transaction(database, SqlTransaction::Kind::durable_write);
  for (const ConsoleChange& change :
       read_changes(database, std::numeric_limits<std::int64_t>::max(), kMaxChanges)) {
    if (is_meant(change.summary) || std::ranges::any_of(change.steps, names_it))
      database.run("DELETE FROM changes WHERE number = ?", change.number);
  }
  transaction.commit();
}

}  // namespace riddle
