#include "rules/import/postfix/sparing_entries.h"

#include <algorithm>
#include <array>
#include <utility>

#include "rules/import/logic.h"
#include "rules/import/postfix/one_regex.h"

namespace riddle {
namespace {

// Each must be looked at for every later entry.
constexpr std::size_t kMaxSparingEntries = 10'000;
// More than so many would make a regex hard to read.
constexpr std::size_t kFewLookAheads = 10;
constexpr std::size_t kMaxLookAheads = 200;

}  // namespace

std::string single_header_of(const TableEntry& entry, FieldKind field) {
  constexpr auto kSingle = std::to_array<std::string_view>(
      {"subject:", "from:", "to:", "cc:", "date:", "reply-to:", "message-id:", "sender:"});
  const std::string start = start_of(entry);
  const std::string header = start.substr(0, start.find(':') + 1);
  return field != FieldKind::postfix_body && std::ranges::count(kSingle, header) != 0 ? header : "";
}

void SparingEntries::add(TableEntry entry, std::string id) {
  std::string start = start_of(entry);
  std::string header = single_header_of(entry, field_);
  entries_.push_back({std::move(entry), std::move(id), std::move(start), std::move(header)});
}

Expression SparingEntries::test_for(const TableEntry& entry, Imported& imported) {
  if (entries_.size() > kMaxSparingEntries)
    fail("it comes after more than {} lines that decide nothing", kMaxSparingEntries);
  const std::string start = start_of(entry);
  const std::string header = single_header_of(entry, field_);
  std::vector<const TableEntry*> earlier;
  std::vector<const TableEntry*> on_any_header;
  for (const Sparing& other : entries_) {
    if (!start.starts_with(other.start) && !other.start.starts_with(start)) continue;
    earlier.push_back(&other.entry);
    if (header.empty() || other.header != header) on_any_header.push_back(&other.entry);
  }
  const bool shares = earlier.size() - on_any_header.size() > kFewLookAheads;
  if (shares) earlier = on_any_header;
  if (earlier.size() > kMaxLookAheads) {
    fail(
        "more than {} earlier lines could spare what it matches; start it with a header, as in "
        "^From:",
        kMaxLookAheads);
  }
  Expression test = expression_of(condition_of({field_}, one_regex_for(entry, earlier)));
  return shares ? all_of({std::move(test), opposite_of(shared_test(header, imported))}) : test;
}

Expression SparingEntries::shared_test(const std::string& header, Imported& imported) {
  std::vector<Sparing*> fresh;
  std::vector<std::string> regexes;
  for (Sparing& one : entries_) {
    if (one.header != header || one.is_in_a_rule) continue;
    // As one that is counted, it stays a regex.
    const Condition condition = condition_of({field_}, one_regex_for(one.entry, {}), true);
    regexes.push_back((condition.op == Operator::matches ? "" : "(?-i)") + condition.typed.front());
    fresh.push_back(&one);
  }
  for (Sparing* one : fresh) one->is_in_a_rule = true;
  if (!fresh.empty()) {
    const Sparing& first = *fresh.front();
    imported.set.rules.push_back({.id = first.id,
                                  .description = "Spares this header the rules below that name it",
                                  .when = as_when(test_of({field_}, Operator::matches, regexes)),
                                  .points = 0});
    references_[header].push_back(reference_to(first.id));
    imported.warn(first.entry.place, first.id,
                  "this and the like lines after it are one rule, so they also spare a second "
                  "header of that name, or that of an attached message");
  }
  return any_of(references_[header]);
}

}  // namespace riddle
