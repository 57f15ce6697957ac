#include "rules/import/postfix/table.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "rules/import/postfix/posix_regex.h"
#include "rules/import/source_file.h"
#include "rules/match/pattern_compiler.h"
#include "rules/match/regex_syntax.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxNestedIfs = 100;

struct LogicalLine {
  std::uint32_t number;
  std::string text;
  std::string comment;
};

// One that starts with white space continues the last, also across comments.
std::vector<LogicalLine> logical_lines(const std::vector<std::string>& lines) {
  std::vector<LogicalLine> logical;
  std::vector<std::string_view> comments;
  for (std::uint32_t i = 0; i < lines.size(); ++i) {
    const std::string_view text = trim(lines[i]);
    if (text.starts_with('#')) {
      const std::string_view words =
          trim(text.substr(std::min(text.find_first_not_of('#'), text.size())));
      // Not an entry that was switched off.
      if (std::ranges::any_of(words, is_alpha) && !words.starts_with('/'))
        comments.push_back(words);
      continue;
    }
    if (!text.empty() && is_space(lines[i].front()) && !logical.empty()) {
      logical.back().text += lines[i];
    } else if (!text.empty()) {
      logical.push_back({i + 1, lines[i], comments.size() == 1 ? as_text(comments.front()) : ""});
    }
    comments.clear();
  }
  return logical;
}

bool cut_keyword(std::string_view& text, std::string_view keyword) {
  const bool is_there = equals_ignoring_case(text.substr(0, keyword.size()), keyword) &&
                        (text.size() == keyword.size() || !is_alnum(text[keyword.size()]));
  if (is_there) text = trim(text.substr(keyword.size()));
  return is_there;
}

void toggle(std::string& flags, char flag) {
  if (std::erase(flags, flag) == 0) flags += flag;
}

ForeignRegex from_pcre(std::string_view pattern, std::string_view letters) {
  ForeignRegex regex{std::string(pattern), "is"};
  for (const char letter : letters) {
    if (!is_one_of(letter, "imsxAEUX"))
      fail("a pcre table has no flag {}", in_quotes({&letter, 1}));
    // E is about a last line end, and no header or line has one.
    if (letter != 'E' && letter != 'X') toggle(regex.flags, letter);
  }
  if (regex.has('x')) {
    // A comment would swallow whatever is put after the regex.
    const std::vector<std::string_view> items = regex_items(pattern);
    const auto comment = std::ranges::find(items, "#");
    if (comment != items.end() && !contains(pattern, "(?#"))
      regex.body.resize(comment->begin() - pattern.begin());
  }
  if (std::erase(regex.flags, 'A') > 0) regex.body = "\\A(?:" + regex.body + ")";
  return regex;
}

ForeignRegex from_posix(std::string_view pattern, std::string_view letters) {
  std::string flags = "ix";
  for (const char letter : letters) {
    if (!is_one_of(letter, "imx")) fail("a regexp table has no flag {}", in_quotes({&letter, 1}));
    toggle(flags, letter);
  }
  const PosixSyntax syntax{std::erase(flags, 'x') > 0, contains(flags, "m"), contains(flags, "i")};
  return {perl_form_of(pattern, syntax), syntax.minds_lines ? flags : flags + "s"};
}

bool reads_otherwise_as_posix(std::string_view pattern, std::string_view letters) {
  try {
    const ForeignRegex posix = from_posix(pattern, letters);
    const ForeignRegex pcre = from_pcre(pattern, letters);
    // A lazy `*?` matches the same lines as a `*`.
    std::string greedy = pcre.body;
    for (std::size_t at = greedy.find(".*?"); at != std::string::npos; at = greedy.find(".*?", at))
      greedy.erase(at + 2, 1);
    return posix.body != greedy || !std::ranges::is_permutation(posix.flags, pcre.flags);
  } catch (const Error&) {
    return false;
  }
}

// Postfix skips an entry whose text has a `$` that stands for no group of its pattern.
void read_text(std::string_view text, const TableTest& test, TableEntry& entry) {
  static constexpr ByteSet kInName([](char c) { return is_alnum(c) || c == '_'; });
  entry.text = text;
  const std::size_t groups =
      contains(text, "$") ? BacktrackingRegex(test.regex.text(), RegexInput::bytes).groups() : 0;
  std::string fixed;
  while (!text.empty()) {
    if (take_prefix(text, "$$")) {
      fixed += '$';
    } else if (take_prefix(text, "$")) {
      const std::string_view end = take_prefix(text, "{") ? "}" : take_prefix(text, "(") ? ")" : "";
      const std::string_view name = text.substr(0, kInName.span(text));
      text.remove_prefix(name.size());
      const double group = parse_number(name).value_or(0);

      if (test.is_negated || group < 1 || group > static_cast<double>(groups) ||
          !take_prefix(text, end))
        fail("Postfix skips it too, since a $ in its text names no group; write $$ for the sign");
      entry.is_filled_in = true;
    } else {
      fixed += text.front();
      text.remove_prefix(1);
    }
  }
  entry.fixed_text = trim(fixed);
}

class TableReader {
 public:
  TableReader(std::optional<TableType> type, Imported& imported)
      : type_(type), imported_(imported) {}

  std::vector<TableEntry> read(const std::string& path) {
    for (const LogicalLine& line : logical_lines(read_source_lines(path, imported_))) {
      place_ = {path, line.number};
      try {
        take(line);
      } catch (const Error& error) {
        imported_.leave_out(place_, "", error.what());
      }
    }
    for (const OpenIf& open : ifs_)
      imported_.warn({path, open.line}, "if", "it has no endif, and so reaches to the end");
    return std::move(entries_);
  }

 private:
  struct OpenIf {
    std::uint32_t line;
    /// Unset if it is faulty.
    std::optional<TableTest> test;
  };

  void take(const LogicalLine& line) {
    std::string_view text = trim(line.text);
    if (is_space(line.text.front())) fail("it starts with white space, so Postfix ignores it too");
    if (cut_keyword(text, "endif")) {
      if (ifs_.empty()) fail("this endif has no if");
      ifs_.pop_back();
    } else if (cut_keyword(text, "if")) {
      ifs_.push_back({line.number});
      ifs_.back().test = take_test(text);
    } else {
      take_entry(text, line.comment);
      return;
    }
    if (!trim(text).empty()) {
      fail("Postfix ignores {} too; an indented line only continues the one above it",
           in_quotes(trim(text)));
    }
  }

  void take_entry(std::string_view text, const std::string& comment) {
    TableEntry entry{.place = place_, .comment = comment};
    if (ifs_.size() > kMaxNestedIfs) fail("it is past the limit of {} nested ifs", kMaxNestedIfs);
    for (const OpenIf& open : ifs_) {
      if (!open.test) fail("it depends on the if on line {}, which is left out", open.line);
      entry.tests.push_back(*open.test);
    }
    entry.tests.push_back(take_test(text));
    // The old form `/this/!/but not that/`.
    if (text.starts_with('!')) entry.tests.push_back(take_test(text));
    entry.action = take_first_word(text);
    if (entry.action.empty()) fail("it has no action");
    for (char& c : entry.action) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
    read_text(text, entry.tests[ifs_.size()], entry);
    entries_.push_back(std::move(entry));
  }

  TableTest take_test(std::string_view& text) {
    TableTest test{.place = place_};
    for (; text.starts_with('!'); text = trim(text.substr(1))) test.is_negated = !test.is_negated;
    if (text.empty() || is_alnum(text.front())) fail("it has no /pattern/");
    std::size_t end = 1;
    while (end < text.size() && text[end] != text.front()) end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size()) fail("its pattern has no closing {}", in_quotes(text.substr(0, 1)));
    const std::string_view pattern = text.substr(1, end - 1);
    text.remove_prefix(end + 1);
    const std::string_view letters = text.substr(0, text.find_first_of(" \t!"));
    text.remove_prefix(letters.size());

    test.regex =
        type_ == TableType::regexp ? from_posix(pattern, letters) : from_pcre(pattern, letters);
    const std::string reason = why_pcre_refuses(test.regex.text(), RegexInput::bytes);
    if (!reason.empty()) fail("its pattern is a regex that cannot be used: {}", reason);
    if (type_ == TableType::regexp && contains(test.regex.body, kNoMatch)) {
      imported_.warn(place_, "",
                     "as in Postfix, an escape such as \\d matches nothing in a regexp table; "
                     "write [0-9] and the like");
    }
    if (!type_ && reads_otherwise_as_posix(pattern, letters)) {
      imported_.warn(place_, "",
                     "it is read as pcre, and would mean something else in a regexp table; write "
                     "pcre: or regexp: before the file's name, as in main.cf");
    }
    return test;
  }

  std::optional<TableType> type_;
  Imported& imported_;
  SourcePlace place_;
  std::vector<OpenIf> ifs_;
  std::vector<TableEntry> entries_;
};

}  // namespace

std::vector<TableEntry> read_table(const std::string& path, std::optional<TableType> type,
                                   Imported& imported) {
  return TableReader(type, imported).read(path);
}

}  // namespace riddle
