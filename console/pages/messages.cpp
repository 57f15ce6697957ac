#include <algorithm>
#include <set>

#include "base/clock.h"
#include "base/strings.h"
#include "console/pages/pages.h"
#include "console/views/mail_text.h"
#include "console/views/message_rows.h"
#include "console/views/reason_chart.h"
#include "console/views/wording.h"
#include "mail/fields/address.h"
#include "mail/fields/envelope.h"
#include "mail/mime/attachments.h"
#include "rules/file/sender_list_loader.h"
#include "rules/operand.h"
#include "store/journal/release.h"
#include "store/journal/search.h"
#include "store/marks/marks.h"

namespace riddle::web {
namespace {

constexpr std::size_t kMessagesOfPage = 50;
constexpr std::size_t kMaxSearchBytes = 1000;
constexpr std::size_t kMaxAttachmentsListed = 100;
constexpr std::size_t kMaxVerdictsDrawn = 10;

JournalQuery query_in(const Form& form) {
  const auto text = [&](const char* name) {
    if (form[name].size() > kMaxSearchBytes) fail("a search may have {} bytes", kMaxSearchBytes);
    return std::string(trim(form[name]));
  };
  const auto time = [&](const char* name, bool as_end) -> std::optional<std::time_t> {
    if (text(name).empty()) return std::nullopt;
    if (const auto parsed = parse_time(text(name), std::time(nullptr), as_end)) return parsed;
    fail("{} is no time; write 30m, 12h, 2d, 2027-01-31 or 2027-01-31 09:00",
         in_quotes(text(name)));
  };
  return {.to = text("to"),
          .from = text("from"),
          .subject = text("subject"),
          .client = text("client"),
          .label = text("label"),
          .action = text("action"),
          .is_held = !form["held"].empty(),
          .since = time("since", false),
          .until = time("until", true),
          .text = text("q"),
          .before = parse_id(form["before"]),
          .is_without_doctors_tests = true};
}

View search_form(const Form& form) {
  View view = {{"q", verbatim(form["q"])}, {"held", !form["held"].empty()}};
  for (const char* name : {"to", "from", "subject", "client", "since", "until", "action"}) {
    view[name] = verbatim(form[name]);
    if (!form[name].empty()) view["has_filters"] = true;
  }
  std::vector<Choice> actions{{"", "Any"}};
  for (const std::string_view name : action_names())
    actions.push_back({std::string(name), std::string(name)});
  view["actions"] = options_of(actions, form["action"]);
  view["label"] = verbatim(form["label"]);
  const Form others = form.with("before", "").with("label", "").with("held", "");
  const auto add_tab = [&](const char* text, const std::string& label, const std::string& held) {
    view["tabs"].push_back(
        {{"text", text},
         {"link", address("/messages", others.with("label", label).with("held", held))},
         {"is_chosen", form["label"] == label && form["held"].empty() == held.empty()}});
  };
  add_tab("All", "", "");
  add_tab("Held", "", "1");
  add_tab("Spam", "spam", "");
  add_tab("Ham", "ham", "");
  return view;
}

JournalEntry entry_in_path(const Visit& visit, Database& journal) {
  const std::optional<EntryId> id = parse_id(visit.path_values.front());
  std::optional<JournalEntry> entry = id ? read_entry(journal, *id) : std::nullopt;
  if (!entry) {
    throw HttpError(404,
                    "The journal has no such message. It may have grown too old, or have been "
                    "erased. Search for it under Messages.");
  }
  return std::move(*entry);
}

std::string copy_to_show(const Visit& visit, Database& journal, const JournalEntry& entry) {
  // The disk's blocks add to the size.
  if (size_of_copy(journal, entry.id) >> 20 > kMaxMessageMegabytes) {
    throw HttpError(413, fmt::format("The copy is past the console's limit of {} MB. It can be "
                                     "released, and `riddle why --id {} --message` prints it.",
                                     kMaxMessageMegabytes, id_text(entry.id)));
  }
  try {
    return read_copy(journal, JournalPaths(visit.settings), entry);
  } catch (const Error& error) {
    throw HttpError(entry.has_copy ? 500 : 404, error.what());
  }
}

void add_content(const Visit& visit, Database& journal, const JournalEntry& entry, View& view) {
  const std::vector<TriggeredRule>& rules = entry.verdicts.front().rules;
  const std::scoped_lock lock(visit.site.large_work);
  try {
    const std::string copy = copy_to_show(visit, journal, entry);
    view["mail"] = mail_text(copy, visit.settings.parser, rules);
    view["can_download"] = true;
    for (const Attachment& one : find_attachments(copy, visit.settings.parser)) {
      View& listed = view["attachments"];
      if (listed.size() == kMaxAttachmentsListed) break;
      listed.push_back({{"number", listed.size() + 1},
                        {"name", one.name},
                        {"type", one.type},
                        {"size", grouped((one.size + 1023) >> 10) + " KB"}});
    }
  } catch (const Error& error) {
    view["mail"] = mail_text(entry, rules);
    view["why_no_text"] = as_sentence(error.what());
  }
}

View verdict_charts(const Settings& settings, const JournalEntry& entry) {
  View charts = View::array();
  for (const GivenVerdict& verdict : entry.verdicts) {
    if (verdict.label.empty() || charts.size() == kMaxVerdictsDrawn) continue;
    charts.push_back(reason_chart(verdict, settings));
    std::vector<std::string> names;
    std::ranges::transform(verdict.recipients, std::back_inserter(names), bare_address);
    charts.back()["for"] = entry.verdicts.size() == 1 ? "" : join(names, ", ");
  }
  return charts;
}

// What the console's lists say of the sender today.
std::set<std::string> listings_of(const Settings& settings, const JournalEntry& entry) {
  constexpr std::size_t kMaxLookedUp = 10;
  std::set<std::string> owners;
  for (const std::string& address : entry.recipient_addresses()) {
    const std::string user = without_extension(comparable_name(FieldType::address, address),
                                               settings.recipient_delimiter);
    if (owners.size() < kMaxLookedUp && user.size() <= kMaxListNameBytes && !contains(user, "/"))
      owners.insert({user, std::string(domain_of(user))});
  }
  const std::string from = comparable_name(FieldType::address, entry.from);
  std::set<std::string> lines;
  for (const std::string& owner : owners) {
    for (const std::string& sender : {from, std::string(domain_of(from))}) {
      const std::string list = list_with(ConsolePaths(settings.state), owner, sender);
      if (!list.empty()) lines.insert(fmt::format("{} is {}ed for {}.", sender, list, owner));
    }
  }
  return lines;
}

View facts_of(const JournalEntry& entry) {
  View facts = View::array();
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, std::string>>{
           {"Envelope sender",
            entry.mail_from.empty() ? "" : "<" + bare_address(entry.mail_from) + ">"},
           {"Client", entry.client_name + " [" + entry.client_ip + "]"},
           {"HELO", entry.helo},
           {"Login", entry.login},
           {"Message-ID", entry.message_id},
           {"Queue id", entry.queue_id},
           {"Journal id", id_text(entry.id)}}) {
    if (!value.empty()) facts.push_back({{"name", name}, {"value", value}});
  }
  return facts;
}

View check_rows(const JournalEntry& entry) {
  View rows = View::array();
  for (const DnsCheck& one : entry.checks)
    rows.push_back({{"name", title_of(one)}, {"value", outcome_of(one)}});
  return rows;
}

// Whatever type it claims, a browser only saves it.
Response download(const std::string& name, std::string content) {
  constexpr std::size_t kMaxNameBytes = 200;
  return {200,
          std::move(content),
          {{"Content-Type", "application/octet-stream"},
           {"Content-Disposition", "attachment; filename*=UTF-8''" +
                                       percent_encode(truncate(printable(name), kMaxNameBytes))},
           {"Content-Security-Policy", "default-src 'none'; sandbox"}}};
}

}  // namespace

Response messages_page(Visit& visit) {
  Database journal = visit.journal();
  View view = {{"search", search_form(visit.form)}, {"can_mark", takes_marks(visit.settings)}};
  JournalQuery query;
  try {
    query = query_in(visit.form);
  } catch (const Error& error) {
    view["refusal"] = as_sentence(error.what());
    return visit.page("messages", "Messages", view, 400);
  }
  const std::vector<EntryId> found = find_entries(journal, query, kMessagesOfPage + 1);
  const std::span shown = std::span(found).first(std::min(found.size(), kMessagesOfPage));
  view.update(
      {{"messages", message_rows(journal, shown)},
       {"has_messages", !found.empty()},
       {"can_choose", true},
       {"is_search", !address("", visit.form.with("held", "")).empty()},
       {"newest", query.before ? address("/messages", visit.form.with("before", "")) : ""},
       {"older", found.size() == shown.size()
                     ? ""
                     : address("/messages", visit.form.with("before", id_text(shown.back())))}});
  return visit.page("messages", "Messages", view);
}

Response message_page(Visit& visit) {
  Database journal = visit.journal();
  const JournalEntry entry = entry_in_path(visit, journal);
  const auto is_missed = [&](const GivenVerdict& one) { return can_be_released(entry, one); };
  View view = {{"message", message_row(entry)},
               {"trouble", as_sentence(entry.trouble)},
               {"verdicts", verdict_charts(visit.settings, entry)},
               {"recipients", recipient_rows(entry)},
               {"facts", facts_of(entry)},
               {"checks", check_rows(entry)},
               {"has_checks", !entry.checks.empty()},
               {"can_release", entry.has_copy && std::ranges::any_of(entry.verdicts, is_missed)},
               {"was_released", !entry.releases.empty()},
               {"has_copy", entry.has_copy},
               {"can_mark", takes_marks(visit.settings)},
               {"history", changes_to(visit, id_text(entry.id))}};
  view["listings"] = listings_of(visit.settings, entry);
  if (const ConsoleChange mark = visit.changer().last_mark(id_text(entry.id)); mark.number != 0)
    view["marked"] = fmt::format("{} marked it as {}.", mark.author, mark.steps.front().after);
  view["has_several"] = view["recipients"].size() > 1;
  add_content(visit, journal, entry, view);
  return visit.page("message", entry.subject.empty() ? "(no subject)" : entry.subject, view);
}

Response download_message(Visit& visit) {
  Database journal = visit.journal();
  const JournalEntry entry = entry_in_path(visit, journal);
  const std::scoped_lock lock(visit.site.large_work);
  return download(id_text(entry.id) + ".eml", copy_to_show(visit, journal, entry));
}

Response download_attachment(Visit& visit) {
  Database journal = visit.journal();
  const JournalEntry entry = entry_in_path(visit, journal);
  const std::size_t place = whole_number(visit.path_values.back()).value_or(0) - 1;
  const std::scoped_lock lock(visit.site.large_work);
  std::vector<Attachment> all =
      find_attachments(copy_to_show(visit, journal, entry), visit.settings.parser, place);
  if (place >= all.size()) throw HttpError(404, "The message has no such attachment.");
  return download(all[place].name.empty() ? "attachment" : all[place].name,
                  std::move(all[place].content));
}

}  // namespace riddle::web
