#include "rules/import/spamassassin/cf_lists.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/strings.h"
#include "rules/import/foreign_regex.h"
#include "rules/import/logic.h"
#include "rules/import/source_file.h"
#include "rules/import/spamassassin/cf_settings.h"
#include "rules/match/regex_syntax.h"
#include "rules/operand.h"
#include "rules/wildcard.h"

namespace riddle {
namespace {

using enum FieldKind;
using Texts = std::vector<std::string>;

// clang-format off
constexpr auto kListRules = std::to_array<ListRule>({
    {"USER_IN_WELCOMELIST", "check_from_in_welcomelist", -100, "welcomelist_from welcomelist_from_rcvd", "The sender is on the welcome list"},
    {"USER_IN_DEF_WELCOMELIST", "check_from_in_default_welcomelist", -15, "def_welcomelist_from_rcvd", "The sender is on the default welcome list"},
    {"USER_IN_BLOCKLIST", "check_from_in_blocklist", 100, "blocklist_from", "The sender is on the block list"},
    {"USER_IN_WELCOMELIST_TO", "check_to_in_welcomelist", -6, "welcomelist_to", "A recipient is on the welcome list"},
    {"USER_IN_MORE_SPAM_TO", "check_to_in_more_spam", -20, "more_spam_to", "A recipient takes more spam"},
    {"USER_IN_ALL_SPAM_TO", "check_to_in_all_spam", -100, "all_spam_to", "A recipient takes all spam"},
    {"USER_IN_BLOCKLIST_TO", "check_to_in_blocklist", 10, "blocklist_to", "A recipient is on the block list"},
    {"USER_IN_SPF_WELCOMELIST", "check_for_spf_welcomelist_from", -100, "welcomelist_from_spf welcomelist_auth", "The sender is on the welcome list, and passed SPF"},
    {"USER_IN_DEF_SPF_WL", "check_for_def_spf_welcomelist_from", -7.5, "def_welcomelist_from_spf def_welcomelist_auth", "The sender is on the default welcome list, and passed SPF"},
    {"USER_IN_DKIM_WELCOMELIST", "check_for_dkim_welcomelist_from", -100, "welcomelist_from_dkim welcomelist_auth", "The sender is on the welcome list, and has signed"},
    {"USER_IN_DEF_DKIM_WL", "check_for_def_dkim_welcomelist_from", -7.5, "def_welcomelist_from_dkim def_welcomelist_auth", "The sender is on the default welcome list, and has signed"},
    {"SUBJECT_IN_WELCOMELIST", "check_subject_in_welcomelist", -100, "welcomelist_subject", "The subject is on the welcome list"},
    {"SUBJECT_IN_BLOCKLIST", "check_subject_in_blocklist", 100, "blocklist_subject", "The subject is on the block list"},
    {"URI_HOST_IN_WELCOMELIST", "check_uri_host_in_welcomelist", -100, "welcomelist_uri_host", "A link's host is on the welcome list"},
    {"URI_HOST_IN_BLOCKLIST", "check_uri_host_in_blocklist", 100, "blocklist_uri_host", "A link's host is on the block list"},
});
// clang-format on

bool is_list_keyword(std::string_view keyword) {
  return std::ranges::any_of(kListRules, [&](const ListRule& rule) {
    return std::ranges::count(split(rule.keywords, ' '), keyword) != 0;
  });
}

// Two of the lists of hosts have keywords of their own.
std::string named_list(std::string_view kind, std::string_view name) {
  if (kind == "uri_host" && (name == "WELCOME" || name == "WHITE")) return "welcomelist_uri_host";
  if (kind == "uri_host" && (name == "BLOCK" || name == "BLACK")) return "blocklist_uri_host";
  return fmt::format("({}) {}", name, kind);
}

bool can_stand(FieldKind field, Operator op, const std::string& operand) {
  const Condition condition{.field = {field}, .op = op};
  return utf8_prefix(operand) == operand.size() && operand_problem(condition, operand).empty() &&
         names_meant(condition, operand) == Texts{operand};
}

// SpamAssassin's wildcards may stand for the @ too, and riddle's keep to their side of it.
Texts address_patterns(const std::string& glob) {
  if (contains(glob, "@")) return {glob};
  Texts patterns;
  for (std::size_t i = 0; i < glob.size(); ++i) {
    if (glob[i] == '*') patterns.push_back(glob.substr(0, i) + "*@" + glob.substr(i));
    if (glob[i] == '?') patterns.push_back(glob.substr(0, i) + "@" + glob.substr(i + 1));
  }
  return patterns;
}

Expression any_address(std::initializer_list<FieldKind> fields, const Texts& patterns) {
  std::vector<Expression> tests;
  for (const FieldKind field : fields) tests.push_back(test_of({field}, Operator::in, patterns));
  return any_of(std::move(tests));
}

// A host that includes its subdomains, or an address block.
Expression relay_test(std::string relay) {
  if (!relay.starts_with('[')) return test_of({client_name}, Operator::under, {relay});
  std::erase_if(relay, [](char c) { return c == '[' || c == ']'; });
  return test_of({client_ip}, Operator::is, {block_meant(relay)});
}

// Unless one is named, the signer must be the author's own domain.
Expression signer_test(const std::string& named) {
  if (named.empty()) return existence_of({from_signed});
  std::string signer = named.substr(named.rfind('@') + 1);
  if (signer.starts_with('.')) signer.insert(0, "*");
  const bool has_subdomains = signer.starts_with("*.");
  return test_of({auth_dkim_domain}, has_subdomains ? Operator::under : Operator::is,
                 {signer.substr(has_subdomains ? 2 : 0)});
}

bool can_be_tested(const Expression& test) {
  const Condition& condition = test.condition;
  return can_stand(condition.field.kind, condition.op, condition.typed.front()) &&
         !has_wildcard(condition.typed.front());
}

std::string problem_of(const std::string& list, const std::string& pattern,
                       const std::string& proof) {
  constexpr std::size_t kMaxEntryBytes = 1000;
  if (pattern.size() > kMaxEntryBytes)
    return fmt::format("is longer than {} bytes", kMaxEntryBytes);
  if (list.ends_with("subject"))
    return with_escaped_bytes(pattern) == pattern ? "" : "has a control character";
  if (list.ends_with("uri_host")) {
    const std::string host = pattern.substr(pattern.starts_with('!') ? 1 : 0);
    return !has_wildcard(host) && can_stand(url_domain, Operator::under, host) ? ""
                                                                               : "is not a host";
  }
  const Texts patterns = address_patterns(pattern);
  if (patterns.empty()) return "is not an address, and never matched; write *@ before a domain";
  const auto is_sound = [](const std::string& one) { return can_stand(from, Operator::is, one); };
  if (!std::ranges::all_of(patterns, is_sound)) return "is not an address";
  if (list.ends_with("_rcvd") && (proof.empty() || !can_be_tested(relay_test(proof))))
    return "has no host or [address] after it for its relay";
  if (list.ends_with("_dkim") && !proof.empty() && !can_be_tested(signer_test(proof)))
    return "has no domain after it for its signer";
  return "";
}

Expression subject_test(const Texts& globs) {
  Texts plain;
  Texts regexes;
  for (const std::string& glob : globs) {
    std::string regex;
    for (const char c : glob) regex += c == '*' ? ".*" : c == '?' ? "." : escape_regex({&c, 1});
    has_wildcard(glob) ? regexes.push_back(regex) : plain.push_back(glob);
  }
  const Field field{sa_header, "subject"};
  return any_of(
      {test_of(field, Operator::contains, plain), test_of(field, Operator::matches, regexes)});
}

// `!host` takes a subdomain out. That is about one link, so it takes a regex.
Expression hosts_test(const Texts& hosts) {
  Texts exceptions;
  std::ranges::copy_if(hosts, std::back_inserter(exceptions),
                       [](const std::string& host) { return host.starts_with('!'); });
  Texts whole;
  Texts regexes;
  for (const std::string& host : hosts) {
    if (host.starts_with('!')) continue;
    Texts excepted;
    for (const std::string& exception : exceptions) {
      if (exception.ends_with("." + host)) excepted.push_back(escape_regex(exception.substr(1)));
    }
    const auto under = [](const std::string& names) {
      return fmt::format(R"((?:[^/?#@]*\.)?(?:{})\.?(?::\d*)?(?:[/?#]|$))", names);
    };
    excepted.empty()
        ? whole.push_back(host)
        : regexes.push_back(fmt::format(R"(^\w+://(?:[^/?#]*@)?(?!{}){})",
                                        under(join(excepted, "|")), under(escape_regex(host))));
  }
  return any_of({test_of({sa_uri_domain}, Operator::under, whole),
                 test_of({sa_uri}, Operator::matches, regexes)});
}

}  // namespace

std::span<const ListRule> list_rules() { return kListRules; }

std::optional<std::string> CfLists::take(const CfLine& line, Imported& imported) {
  const std::string& keyword = line.keyword;
  std::string_view value = line.value;
  std::string list = keyword.starts_with("un") ? keyword.substr(2) : keyword;
  const bool takes_name =
      keyword == "enlist_addrlist" || keyword == "enlist_uri_host" || keyword == "delist_uri_host";
  if (!takes_name && !is_list_keyword(list)) return std::nullopt;
  if (takes_name && value.starts_with('(') && contains(value, ")")) {
    list = named_list(keyword.substr(7), value.substr(1, value.find(')') - 1));
    value = value.substr(value.find(')') + 1);
  } else if (takes_name && keyword != "delist_uri_host") {
    fail("it has no (NAME)");
  }
  if (!keyword.starts_with("un") && keyword != "delist_uri_host") {
    for (const std::string& problem : add(list, value))
      imported.leave_out(line.place, keyword, problem);
    return list;
  }
  const std::string text = lower(value);
  const std::vector<std::string_view> words = words_between(text, " \t");
  for (auto& [name, one] : lists_) {
    // What is taken off a list is taken off its default one too.
    if (name != list && name != "def_" + list && !(list == keyword && name.ends_with("uri_host")))
      continue;
    std::erase_if(one.entries, [&](const Entry& entry) {
      return std::ranges::count(words, entry.pattern) != 0;
    });
  }
  return list;
}

Texts CfLists::add(const std::string& name, std::string_view value) {
  List& list = lists_[name];
  const std::string text = lower(as_text(trim(value)));
  if (text.empty()) fail("it has no value");
  const bool takes_proof = name.ends_with("_rcvd") || name.ends_with("_dkim");
  Texts problems;
  for (std::string_view rest = text; !rest.empty();) {
    Entry entry{
        std::string(name.ends_with("subject") ? std::exchange(rest, {}) : take_first_word(rest))};
    if (takes_proof) entry.proof = std::exchange(rest, {});
    const std::string problem = problem_of(name, entry.pattern, entry.proof);
    problem.empty() ? list.entries.push_back(entry)
                    : problems.push_back(in_quotes(entry.pattern) + " " + problem);
    list.lacks_entries |= !problem.empty() && has_wildcard(entry.pattern);
  }
  return problems;
}

std::optional<CfTest> CfLists::translate(const EvalCall& call) const {
  const std::string& function = call.function;
  Texts names;
  if (const auto* rule = std::ranges::find(kListRules, function, &ListRule::function);
      rule != kListRules.end()) {
    for (const std::string_view keyword : split(rule->keywords, ' ')) names.emplace_back(keyword);
  } else if (function == "check_uri_host_listed" || function == "check_from_in_list" ||
             function == "check_to_in_list" || function == "check_replyto_in_list") {
    names = {
        named_list(contains(function, "uri") ? "uri_host" : "addrlist", join(call.arguments, ""))};
    if (!lists_.contains(names.front()))
      fail("these files have no list {}", in_quotes(join(call.arguments, "")));
  } else {
    return std::nullopt;
  }
  CfTest test{never()};
  for (const std::string& name : names) {
    const auto list = lists_.find(name);
    if (list == lists_.end()) continue;
    test.holds = any_of({std::move(test.holds), test_of_list(name, list->second, function)});
    if (list->second.lacks_entries) test.shortfall = "some entries of its list are left out";
  }
  if (contains(function, "_spf_")) test.verified = {auth_spf};
  if (contains(function, "_dkim_")) test.verified = {auth_dkim};
  return test;
}

Expression CfLists::test_of_list(const std::string& name, const List& list,
                                 std::string_view function) {
  const bool is_signed = contains(function, "_dkim_");
  const bool has_addresses = !name.ends_with("subject") && !name.ends_with("uri_host");
  // By what they must prove.
  std::map<std::string, Texts> groups;
  for (const auto& [pattern, proof] : list.entries) {
    Texts& group = groups[proof];
    std::ranges::move(has_addresses ? address_patterns(pattern) : Texts{pattern},
                      std::back_inserter(group));
  }
  if (name.ends_with("subject")) return subject_test(groups[""]);
  if (name.ends_with("uri_host")) return hosts_test(groups[""]);
  if (contains(function, "_replyto_")) return any_address({reply_to}, groups[""]);
  if (contains(function, "_to_")) return any_address({rcpt, to, cc}, groups[""]);
  if (contains(function, "_spf_")) {
    // A pass for the HELO name has no such domain.
    return all_of({any_address({mail_from}, groups[""]),
                   test_of({auth_spf}, Operator::is, {"pass"}), existence_of({auth_spf_domain})});
  }
  std::vector<Expression> ways;
  for (const auto& [proof, patterns] : groups) {
    ways.push_back(is_signed ? all_of({any_address({from}, patterns), signer_test(proof)})
                             : all_of({any_address({from, mail_from}, patterns),
                                       proof.empty() ? always() : relay_test(proof)}));
  }
  return any_of(std::move(ways));
}

}  // namespace riddle
