#include <algorithm>
#include <array>

#include "config/site/site_rules.h"
#include "console/doctor/checks.h"
#include "daemon/dns/dns_list.h"
#include "daemon/dns/waiting_resolver.h"

namespace riddle {
namespace {

// RFC 5782, 5: each list has the one, and lacks the other.
struct TestEntries {
  std::string listed;
  std::string unlisted;
  /// Counts in place of `listed`.
  std::string or_listed;
};

std::string key_of_entry(const std::string& entry) {
  const std::optional<Network> address = parse_network(entry);
  return address ? reversed_labels(*address) : entry;
}

void check_list(DnsList list, const TestEntries& entries, WaitingResolver& resolver,
                const CheckReport& report) {
  const auto question = [&](const std::string& entry) {
    return list_question(list, key_of_entry(entry));
  };
  std::vector<Answer> answers =
      resolver.ask(std::array{question(entries.listed), question(entries.unlisted)});
  if (!answers.front().failed() && answers.front().records.empty() && !entries.or_listed.empty()) {
    const Answer other = resolver.ask(std::array{question(entries.or_listed)}).front();
    if (!other.records.empty()) answers.front() = other;
  }
  const ListReply stray = read_list_answer(list, answers.back());
  // The test entry need not have the code that the site asks for.
  if (read_list_answer(list, answers.front()).result != kIsListed) list.answers.clear();
  const ListReply test = read_list_answer(list, answers.front());
  const std::string name = "the list " + list.name;
  if (answers.front().failed() || answers.back().failed()) {
    report.problem(fmt::format("{} does not answer: {}", name,
                               (answers.front().failed() ? test : stray).detail),
                   "check its zone, and that the resolver can reach it");
  } else if (test.result == kTempError || stray.result == kTempError) {
    report.problem(fmt::format("{} answers with {}, which is no hit", name,
                               (test.result == kTempError ? test : stray).detail),
                   "its operator refuses this resolver or this many queries: read its terms, and "
                   "run a resolver of your own or get a key");
  } else if (!answers.back().records.empty()) {
    report.problem(fmt::format("{} lists {}, which no list may, so it may list everything", name,
                               entries.unlisted),
                   "remove it from dns_lists; a list that has closed often does this");
  } else if (test.result != kIsListed) {
    report.problem(fmt::format("{} lacks its test entry {}", name, entries.listed),
                   "check its zone, any key in it, and \"of\"; the list may have closed");
  } else {
    report.ok(name + " has its test entries right");
  }
}

void check_list_is_used(const Settings& settings, const CheckReport& report) {
  if (settings.dns.lists.empty()) return;
  LoadReport load;
  for (const RuleSet& set : load_site_rules(settings, load)) {
    for (const Rule& rule : set.rules) {
      const auto is_on_lists = [](const Condition* one) {
        return one->field.kind == FieldKind::listed;
      };
      if (std::ranges::any_of(conditions_in(rule.when), is_on_lists)) return;
    }
  }
  report.warning("no rule tests \"listed\", so a hit does nothing",
                 "add one; riddle-cookbook(7) has some");
}

}  // namespace

void check_dns(const Settings& settings, const CheckReport& report) {
  if (!settings.dns.is_used()) return;
  WaitingResolver resolver(settings);
  // Any resolver knows that this does not exist (RFC 6761).
  const Answer answer = resolver.ask(std::array{Question{"riddle.invalid"}}).front();
  if (answer.failed()) {
    report.problem("the resolver does not answer: " + answer.failure,
                   "start it, or name another in \"dns: {servers: [127.0.0.1]}\"; until then "
                   "checks give temperror");
    return;
  }
  report.ok("the resolver answers");
  if (!settings.dns.verify.empty()) {
    report.ok("results go into Authentication-Results as " + settings.parser.own_authserv_id);
    if (settings.dns.own_networks.empty())
      report.ok(
          "every client that has not logged in is verified; name your own servers in own_networks");
  }
  for (const DnsList& list : settings.dns.lists) {
    const auto addresses =
        static_cast<std::size_t>(std::ranges::count(list.of, FieldKind::client_ip));
    if (addresses > 0) check_list(list, {"127.0.0.2", "127.0.0.1"}, resolver, report);
    // SURBL and URIBL list addresses as well as names, and may have only that entry.
    if (addresses < list.of.size())
      check_list(list, {"test", "invalid", "127.0.0.2"}, resolver, report);
  }
  check_list_is_used(settings, report);
}

}  // namespace riddle
