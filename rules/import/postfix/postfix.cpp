#include "rules/import/postfix/postfix.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/strings.h"
#include "rules/import/logic.h"
#include "rules/import/postfix/one_regex.h"
#include "rules/import/source_file.h"

namespace riddle {
namespace {

// Each is written into every later rule that it could spare a line from.
constexpr std::size_t kMaxSparingEntries = 1000;

struct TableName {
  std::string path;
  std::optional<TableType> type;
  PostfixChecks checks;
};

TableName parse_table_name(std::string_view text, PostfixChecks usual) {
  TableName name{.checks = usual};
  for (const auto& [type, word] : {std::pair(TableType::pcre, std::string("pcre")),
                                   std::pair(TableType::regexp, std::string("regexp"))}) {
    if (text.starts_with(word + ":")) {
      text.remove_prefix(word.size() + 1);
      name.type = type;
    } else if (!name.type && text.ends_with("." + word)) {
      name.type = type;
    }
  }
  name.path = text;
  const std::string file = std::filesystem::path(text).filename();
  for (std::size_t i = 0; i < kPostfixChecksNames.size(); ++i) {
    if (file.starts_with(kPostfixChecksNames[i])) name.checks = static_cast<PostfixChecks>(i);
  }
  return name;
}

// Without what Postfix fills in from the match, as for `$1`.
std::string fixed_part_of(std::string_view text) {
  std::string fixed;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '$') {
      fixed += text[i];
    } else if (text.substr(i).starts_with("$$")) {
      fixed += text[i++];
    } else if (i + 1 < text.size() && is_one_of(text[i + 1], "{(")) {
      i = std::min(text.find_first_of("})", i), text.size());
    } else {
      while (i + 1 < text.size() && is_digit(text[i + 1])) ++i;
    }
  }
  return std::string(trim(fixed));
}

bool fills_in(const TableEntry& entry) {
  const auto dollars = [](std::string_view text) { return std::ranges::count(text, '$'); };
  return dollars(entry.text) != 2 * dollars(fixed_part_of(entry.text));
}

ActionSetting refusal_with(const std::string& text) {
  Reply reply = parse_reply("550 " + text);
  if (!reply.enhanced_code.starts_with("4.") && !reply.enhanced_code.starts_with("5."))
    reply = {.enhanced_code = "5.7.1", .text = text};
  const bool is_for_now = reply.enhanced_code.starts_with('4');
  std::string line = fmt::format("{} {} {}", is_for_now ? 451 : 550, reply.enhanced_code,
                                 reply.text.empty() ? "message content rejected" : reply.text);
  std::ranges::replace_if(line, is_space, ' ');
  std::ranges::replace_if(line, [](char c) { return c != ' ' && !is_graphic(c); }, '?');
  return {is_for_now ? Action::tempfail : Action::reject,
          std::string(trim(line.substr(0, kMaxReply)))};
}

void set_consequence(const TableEntry& entry, Rule& rule) {
  const std::string& action = entry.action;
  const std::string text = fixed_part_of(entry.text);
  rule.label = kSpam;
  if (action == "REJECT") {
    rule.action = refusal_with(text);
  } else if (action == "DISCARD" || action == "HOLD") {
    rule.action.kind = action == "HOLD" ? Action::quarantine : Action::discard;
  } else if (action == "REDIRECT") {
    const auto in_address = [](char c) { return is_graphic(c) && !is_one_of(c, "<>,"); };
    if (fills_in(entry) || !contains(text, "@") || !std::ranges::all_of(text, in_address))
      fail("riddle redirects only to one fixed address");
    rule.action = {.kind = Action::redirect, .redirect_to = text};
  } else if (action == "WARN" || action == "INFO") {
    rule.shadow = true;
  } else if (action == "PASS") {
    rule.label = kHam;
    rule.action.kind = Action::accept;
  } else {
    fail("riddle has no such action; leave this line with Postfix");
  }
}

bool may_share_a_line(const std::string& start, const std::string& other) {
  return start.starts_with(other) || other.starts_with(start);
}

class TableImport {
 public:
  explicit TableImport(Imported& imported) : imported_(imported) {}

  void add(const TableName& name, FieldKind field) {
    const std::vector<TableEntry> entries = read_table(name.path, name.type, imported_);
    std::string stem(kPostfixChecksNames[static_cast<std::size_t>(name.checks)]);
    if (const int count = ++tables_[name.checks]; count > 1) stem += fmt::format(".{}", count);
    sparing_.clear();
    for (const TableEntry& entry : entries) {
      const std::string start = start_of(entry);
      bool decides = false;
      try {
        if (entry.action != "DUNNO" && entry.action != "OK")
          decides = add_rule(entry, fmt::format("{}-{}", stem, entry.place.line), field, start);
      } catch (const Error& error) {
        imported_.leave_out(entry.place, entry.action, error.what());
      }
      if (!decides) sparing_.emplace_back(&entry, start);
    }
  }

 private:
  /// The first rule with some action, and the one header that all with that action look at.
  struct Decider {
    SourcePlace place;
    std::string header;
  };

  bool add_rule(const TableEntry& entry, std::string id, FieldKind field,
                const std::string& start) {
    Rule rule{.id = std::move(id), .description = entry.comment};
    set_consequence(entry, rule);
    if (rule.description.empty() && rule.action.reply.empty() && rule.action.redirect_to.empty())
      rule.description = as_text(entry.text);
    if (sparing_.size() > kMaxSparingEntries)
      fail("it comes after more than {} lines that decide nothing", kMaxSparingEntries);
    std::vector<const TableEntry*> earlier;
    for (const auto& [other, its_start] : sparing_) {
      if (may_share_a_line(start, its_start)) earlier.push_back(other);
    }
    rule.when = as_when(expression_of(condition_of({field}, one_regex_for(entry, earlier))));
    if (entry.action == "REJECT" &&
        (fills_in(entry) || !is_ascii(entry.text) || entry.text.size() > kMaxReply))
      imported_.warn(entry.place, rule.id,
                     "a reply is fixed ASCII, so it is " + in_quotes(rule.action.reply));
    if (!rule.shadow) warn_of_order(entry, rule, field == FieldKind::postfix_body ? "" : start);
    return imported_.set.rules.emplace_back(std::move(rule)).can_decide();
  }

  void warn_of_order(const TableEntry& entry, const Rule& rule, const std::string& start) {
    // Of these a message has one, so Postfix too goes by the order of the table.
    constexpr auto kSingle = std::to_array<std::string_view>(
        {"subject:", "from:", "to:", "cc:", "date:", "reply-to:", "message-id:", "sender:"});
    std::string header = start.substr(0, start.find(':') + 1);
    if (std::ranges::count(kSingle, header) == 0) header.clear();
    const Action action = rule.action.kind.value_or(Action::tag);
    for (const auto& [other_action, other] : deciders_) {
      if (other_action == action || (!header.empty() && other.header == header)) continue;
      imported_.warn(
          entry.place, rule.id,
          fmt::format("mail that also matches an earlier line with another action, such "
                      "as {}:{}, gets that one; Postfix goes by the order of the headers",
                      other.place.path, other.place.line));
      break;
    }
    Decider& first = deciders_.try_emplace(action, Decider{entry.place, header}).first->second;
    if (first.header != header) first.header.clear();
  }

  Imported& imported_;
  std::map<PostfixChecks, int> tables_;
  /// The table's entries so far that decide nothing, with their starts. Postfix stops at the first
  /// entry that matches, so a line that one of these matches is spared the rest.
  std::vector<std::pair<const TableEntry*, std::string>> sparing_;
  std::map<Action, Decider> deciders_;
};

}  // namespace

Imported import_postfix(std::span<const std::string> tables, PostfixChecks usual) {
  std::vector<TableName> names;
  for (const std::string& table : tables) names.push_back(parse_table_name(table, usual));
  // Unless mime_header_checks is set, it is the same as header_checks.
  const bool has_mime =
      std::ranges::count(names, PostfixChecks::mime_header, &TableName::checks) != 0;
  const std::array fields{has_mime ? FieldKind::postfix_other_header : FieldKind::postfix_header,
                          FieldKind::postfix_mime_header, FieldKind::postfix_body};
  Imported imported;
  TableImport rules(imported);
  for (const TableName& name : names)
    rules.add(name, fields[static_cast<std::size_t>(name.checks)]);
  return imported;
}

}  // namespace riddle
