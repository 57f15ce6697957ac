#include "rules/import/postfix/postfix.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/strings.h"
#include "rules/import/logic.h"
#include "rules/import/postfix/sparing_entries.h"
#include "rules/import/source_file.h"

namespace riddle {
namespace {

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
  for (const char* other : {"nested_header_checks", "milter_header_checks", "smtp_"}) {
    if (file.starts_with(other))
      fail_at(text, "riddle has no counterpart of this kind of table; leave it with Postfix");
  }
  for (std::size_t i = 0; i < kPostfixChecksNames.size(); ++i) {
    if (file.starts_with(kPostfixChecksNames[i])) name.checks = static_cast<PostfixChecks>(i);
  }
  return name;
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
  const std::string& text = entry.fixed_text;
  rule.label = kSpam;
  if (action == "REJECT") {
    rule.action = refusal_with(text);
  } else if (action == "DISCARD" || action == "HOLD") {
    rule.action.kind = action == "HOLD" ? Action::quarantine : Action::discard;
  } else if (action == "REDIRECT") {
    if (entry.is_filled_in || !can_redirect_to(text))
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

class TableImport {
 public:
  explicit TableImport(Imported& imported) : imported_(imported) {}

  void add(const TableName& name, FieldKind field) {
    const std::vector<TableEntry> entries = read_table(name.path, name.type, imported_);
    std::string stem(kPostfixChecksNames[static_cast<std::size_t>(name.checks)]);
    if (const int count = ++tables_[name.checks]; count > 1) stem += fmt::format(".{}", count);
    // As in Postfix, one that spares a line in a table also spares it the next tables.
    SparingEntries& sparing = sparing_.try_emplace(field, field).first->second;
    for (const TableEntry& entry : entries) {
      const std::string id = fmt::format("{}-{}", stem, entry.place.line);
      bool decides = false;
      try {
        if (entry.action != "DUNNO" && entry.action != "OK") decides = add_rule(entry, id, sparing);
      } catch (const Error& error) {
        imported_.leave_out(entry.place, entry.action, error.what());
      }
      if (!decides) sparing.add(entry, id + "-spares");
    }
  }

 private:
  /// The first rule with some action, and the one header that all with that action look at.
  struct Decider {
    SourcePlace place;
    std::string header;
  };

  bool add_rule(const TableEntry& entry, std::string id, SparingEntries& sparing) {
    Rule rule{.id = std::move(id), .description = entry.comment};
    set_consequence(entry, rule);
    if (rule.description.empty() && rule.action.reply.empty() && rule.action.redirect_to.empty())
      rule.description = as_text(entry.text);
    rule.when = as_when(sparing.test_for(entry, imported_));
    if (entry.action == "REJECT" &&
        (entry.is_filled_in || !is_ascii(entry.text) || entry.text.size() > kMaxReply))
      imported_.warn(entry.place, rule.id,
                     "a reply is fixed ASCII, so it is " + in_quotes(rule.action.reply));
    if (!rule.shadow) warn_of_order(entry, rule, single_header_of(entry, sparing.field()));
    return imported_.set.rules.emplace_back(std::move(rule)).can_decide();
  }

  // Within one header, Postfix too goes by the order of the table.
  void warn_of_order(const TableEntry& entry, const Rule& rule, const std::string& header) {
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
  std::map<FieldKind, SparingEntries> sparing_;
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
