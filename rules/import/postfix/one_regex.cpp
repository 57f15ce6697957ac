#include "rules/import/postfix/one_regex.h"

#include <algorithm>
#include <charconv>

#include "base/strings.h"
#include "rules/match/backtracking_regex.h"
#include "rules/match/regex_syntax.h"

namespace riddle {
namespace {

bool is_anchored(const ForeignRegex& regex) {
  return regex.body.starts_with('^') && !regex.has('m') && !regex.has('x') &&
         branches_of(regex.body).size() == 1;
}

// Joins regexes that each start at the beginning of the value.
class Joiner {
 public:
  explicit Joiner(std::string flags) : flags_(std::move(flags)) {}

  std::string look_ahead(const TableTest& test) {
    return (test.is_negated ? "(?!" : "(?=") + from_start(test.regex) + ")";
  }

  std::string from_start(const ForeignRegex& regex) {
    std::string body = renumbered(regex);
    if (is_anchored(regex)) body.erase(0, 1);
    if (regex.flags != flags_) {
      std::string off = "imsx";
      std::erase_if(off, [&](char flag) { return regex.has(flag); });
      body = "(?" + regex.flags + (off.empty() ? "" : "-" + off) + ":" + body + ")";
    } else if (branches_of(body).size() > 1 || body.starts_with("(?")) {
      body = "(?:" + body + ")";
    }
    if (is_anchored(regex)) return body;
    return (contains(flags_, "s") ? ".*?" : "[\\s\\S]*?") + body;
  }

 private:
  // Its back-references must allow for the groups before it.
  std::string renumbered(const ForeignRegex& regex) {
    std::string body;
    for (const std::string_view item : regex_items(regex.body)) {
      const std::size_t digits = item.starts_with('\\') ? item.find_first_not_of("\\g{") : 0;
      std::size_t group = 0;
      if (digits != 0 && digits < item.size() && item[digits] != '0')
        std::from_chars(item.begin() + digits, item.end(), group);
      body += group == 0 || groups_ == 0 ? std::string(item)
                                         : fmt::format("\\g{{{}}}", group + groups_);
    }
    groups_ += BacktrackingRegex(regex.text(), RegexInput::bytes).groups();
    return body;
  }

  std::string flags_;
  std::size_t groups_ = 0;
};

}  // namespace

std::string start_of(const TableEntry& entry) {
  std::string longest;
  for (const TableTest& test : entry.tests) {
    if (test.is_negated || !is_anchored(test.regex)) continue;
    std::string_view rest = std::string_view(test.regex.body).substr(1);
    const std::string start = lower(take_plain_text(rest));
    if (start.size() > longest.size()) longest = start;
  }
  return longest;
}

ForeignRegex one_regex_for(const TableEntry& entry, std::span<const TableEntry* const> earlier) {
  const TableTest& last = entry.tests.back();
  if (earlier.empty() && entry.tests.size() == 1 && !last.is_negated) return last.regex;
  Joiner joiner(last.regex.flags);
  std::string body = last.regex.has('m') ? "\\A" : "^";
  for (const TableEntry* other : earlier) {
    // An `if` around both is tested below.
    std::vector<TableTest> own = other->tests;
    std::erase_if(own, [&](const TableTest& test) {
      return std::ranges::count(entry.tests, test.place, &TableTest::place) != 0;
    });
    // The same table may be named twice.
    if (own.empty()) own = other->tests;
    body += "(?!";
    for (const TableTest& test : own)
      body += &test == &own.back() && !test.is_negated ? joiner.from_start(test.regex)
                                                       : joiner.look_ahead(test);
    body += ")";
  }
  for (const TableTest& test : entry.tests)
    body += &test == &last && !test.is_negated ? joiner.from_start(test.regex)
                                               : joiner.look_ahead(test);
  return {body, last.regex.flags};
}

}  // namespace riddle
