#include "console/views/mail_text.h"

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "console/views/reason_chart.h"
#include "mail/field_values.h"
#include "mail/parser.h"
#include "mail/text/charset.h"
#include "mail/text/fold.h"
#include "rules/explain/text_finder.h"

namespace riddle::web {
namespace {

constexpr std::size_t kMaxFieldBytes = 48 << 10;
constexpr std::size_t kMaxValuesOfField = 300;
constexpr std::size_t kMaxPlacesOfField = 5;
constexpr std::size_t kMaxHosts = 20;
constexpr std::size_t kContextBytes = 80;

struct Quote {
  const TriggeredRule* rule;
  std::string text;
  Field field;
  bool as_words = false;
  bool is_placed = false;
};

// The journal has a rule's conditions only as a sentence, and its matches without their fields. A
// match belongs to the conditions that spell it out or, if none does, as for a regex, to any.
void add_quotes(const TriggeredRule& rule, std::vector<Quote>& quotes) {
  std::vector<Quote> conditions;
  bool is_quoted = false;
  for (const std::string_view word : words_between(rule.conditions, " ")) {
    const auto field = is_quoted ? std::nullopt : parse_field(word.substr(word.rfind('(') + 1));
    is_quoted ^= std::ranges::count(word, '"') % 2 == 1;
    if (field) {
      conditions.push_back({&rule, "", *field});
    } else if (!conditions.empty()) {
      conditions.back().text.append(word).append(" ");
    }
  }
  if (conditions.empty())
    conditions = {{&rule, "", {FieldKind::subject}}, {&rule, "", {FieldKind::body}}};
  for (const std::string& matched : rule.matched) {
    const auto spells_it = [&](const Quote& one) {
      return contains(fold(one.text.substr(std::min(one.text.find('"'), one.text.size()))),
                      fold(matched));
    };
    const bool is_spelled = std::ranges::any_of(conditions, spells_it);
    for (const Quote& condition : conditions) {
      if (!is_spelled || spells_it(condition))
        quotes.push_back({&rule, matched, condition.field, condition.text.starts_with("has ")});
    }
  }
}

// The start of each field that is shown or was matched.
class FieldStarts : public FieldValues {
 public:
  explicit FieldStarts(std::span<const Quote> quotes) {
    for (const FieldKind kind : {FieldKind::subject, FieldKind::from, FieldKind::from_name,
                                 FieldKind::to, FieldKind::body_shown, FieldKind::url_domain})
      room_[{kind}] = kMaxFieldBytes;
    for (const Quote& quote : quotes) room_[quote.field] = kMaxFieldBytes;
  }

  bool wants(FieldRef field) const override {
    return room_.contains({field.kind, std::string(field.name)});
  }
  bool wants_byte_fields() const override { return true; }
  void text(FieldRef field, std::string_view value) override {
    const Field named{field.kind, std::string(field.name)};
    if (value = fit(named, value); !value.empty() && of(named).size() < kMaxValuesOfField)
      FieldValues::text(field, value);
  }
  void append(FieldKind kind, std::string_view piece) override {
    FieldValues::append(kind, fit({kind}, piece));
  }
  bool is_cut(FieldKind kind) const { return room_.at({kind}) == 0; }

 private:
  std::string_view fit(const Field& field, std::string_view value) {
    const auto room = room_.find(field);
    if (room == room_.end()) return {};
    const std::string_view kept = truncate(value, room->second);
    room->second -= std::min(room->second, value.size());
    return kept;
  }

  std::map<Field, std::size_t> room_;
};

// Runs of text, each with the rule that matched it, if any. Where two overlap, the first is marked.
class MarkedText {
 public:
  explicit MarkedText(std::string_view value) : text_(valid_utf8(value)), finder_(text_) {}

  bool mark(const Quote& quote) {
    const std::vector<Span> spans = finder_.find(quote.text, quote.as_words);
    for (const Span span : spans) marks_.emplace(span.begin, std::pair(span.end, quote.rule));
    return !spans.empty();
  }

  View runs(bool only_near_marks) const {
    View runs = View::array();
    std::size_t done = 0;
    const auto add_plain = [&](std::size_t end) {
      std::string plain = text_.substr(done, end - done);
      if (only_near_marks && plain.size() > 3 * kContextBytes) {
        plain =
            fmt::format("{} … {}", truncate(plain, done == 0 ? 0 : kContextBytes),
                        end == text_.size()
                            ? ""
                            : plain.substr(truncate(plain, plain.size() - kContextBytes).size()));
      }
      runs.push_back({{"text", verbatim(plain)}, {"rule", ""}});
    };
    for (const auto& [begin, mark] : marks_) {
      const auto& [end, rule] = mark;
      if (end <= done) continue;
      add_plain(std::max(done, begin));
      done = std::max(done, begin);
      runs.push_back({{"text", verbatim(text_.substr(done, end - done))},
                      {"rule", rule->id},
                      {"side", side_of(*rule)}});
      done = end;
    }
    add_plain(text_.size());
    return runs;
  }

 private:
  std::string text_;
  TextFinder finder_;
  std::multimap<std::size_t, std::pair<std::size_t, const TriggeredRule*>> marks_;
};

class MailText {
 public:
  explicit MailText(std::span<const TriggeredRule> rules) {
    for (const TriggeredRule& rule : rules) add_quotes(rule, quotes_);
  }

  std::span<const Quote> quotes() const { return quotes_; }

  View view(const FieldValues& values) {
    using enum FieldKind;
    View view = {
        {"subject", line(values, subject, {subject, subject_shown})},
        {"name", line(values, from_name, {from_name})},
        {"from", line(values, from, {from, from_domain, from_tld})},
        {"to", line(values, to, {to, to_domain})},
        {"body", marked(tidied(join(values.of({body_shown}), "\n\n")), {body, body_shown})}};
    for (const std::string& host : hosts_in(values.of({url_domain})))
      view["hosts"].push_back(marked(printable(host), {url_domain}));
    view["has_hosts"] = view.contains("hosts");
    view["elsewhere"] = other_places(values);
    view["has_elsewhere"] = !view["elsewhere"].empty();
    return view;
  }

 private:
  // The field has each link's host, and its registered domain too.
  static std::vector<std::string> hosts_in(const std::vector<std::string>& domains) {
    std::vector<std::string> hosts;
    for (const std::string& domain : domains) {
      const auto is_below = [&](const std::string& host) { return host.ends_with("." + domain); };
      if (hosts.size() < kMaxHosts && std::ranges::count(hosts, domain) == 0 &&
          std::ranges::none_of(domains, is_below))
        hosts.push_back(domain);
    }
    return hosts;
  }

  // HTML leaves many empty lines.
  static std::string tidied(std::string_view text) {
    std::string kept;
    for (const std::string_view one : split(trim(text), '\n')) {
      if (!trim(one).empty() || !kept.ends_with("\n\n"))
        kept.append(trim(one).empty() ? "" : one).append("\n");
    }
    return std::string(trim(kept));
  }

  View line(const FieldValues& values, FieldKind shown, std::initializer_list<FieldKind> kinds) {
    return marked(printable(join(values.of({shown}), ", ")), kinds);
  }

  View marked(const std::string& value, std::initializer_list<FieldKind> kinds) {
    if (value.empty()) return nullptr;
    MarkedText text(value);
    for (Quote& quote : quotes_) {
      if (std::ranges::count(kinds, quote.field.kind) != 0) quote.is_placed |= text.mark(quote);
    }
    return {{"runs", text.runs(false)}};
  }

  View other_places(const FieldValues& values) {
    View rows = View::array();
    std::erase_if(quotes_, [](const Quote& quote) { return quote.is_placed; });
    for (const auto& [field, all] : values.all()) {
      if (std::ranges::count(quotes_, field, &Quote::field) == 0) continue;
      std::vector<std::string_view> shown;
      for (const std::string& value : all) {
        if (shown.size() == kMaxPlacesOfField || std::ranges::count(shown, value) != 0) continue;
        MarkedText text(value);
        bool has_mark = false;
        for (const Quote& quote : quotes_) has_mark |= quote.field == field && text.mark(quote);
        if (!has_mark) continue;
        shown.emplace_back(value);
        rows.push_back({{"field", to_string(field)}, {"runs", text.runs(true)}});
      }
    }
    return rows;
  }

  std::vector<Quote> quotes_;
};

}  // namespace

View mail_text(std::string_view message, const ParserOptions& options,
               std::span<const TriggeredRule> rules) {
  MailText text(rules);
  FieldStarts values(text.quotes());
  MessageParser parser(options, values, [](const std::string& /*limit*/) {});
  parser.feed(message);
  parser.finish();
  View view = text.view(values);
  view["is_cut"] = values.is_cut(FieldKind::body_shown);
  view["headers"] = verbatim(message.substr(0, std::min(message.find("\n\n"), kMaxFieldBytes)));
  return view;
}

View mail_text(const JournalEntry& entry, std::span<const TriggeredRule> rules) {
  FieldValues values;
  values.text(FieldKind::subject, entry.subject);
  values.text(FieldKind::from, entry.from);
  values.text(FieldKind::from_name, entry.from_name);
  return MailText(rules).view(values);
}

}  // namespace riddle::web
