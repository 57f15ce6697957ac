#include "rules/import/spamassassin/network_rules.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>

#include "base/net/network.h"
#include "base/strings.h"
#include "mail/fields/domain.h"
#include "rules/import/logic.h"
#include "rules/import/source_file.h"
#include "rules/match/backtracking_regex.h"
#include "rules/operand.h"

namespace riddle {
namespace {

using enum FieldKind;

struct ResultRule {
  std::string_view function;
  FieldKind field;
  std::string_view result;
  /// For a failure of DMARC.
  std::string_view policy;
};

constexpr auto kResultRules = std::to_array<ResultRule>({
    {"check_for_spf_pass", auth_spf, "pass"},
    {"check_for_spf_fail", auth_spf, "fail"},
    {"check_for_spf_softfail", auth_spf, "softfail"},
    {"check_for_spf_neutral", auth_spf, "neutral"},
    {"check_for_spf_none", auth_spf, "none"},
    {"check_for_spf_permerror", auth_spf, "permerror"},
    {"check_for_spf_temperror", auth_spf, "temperror"},
    {"check_dkim_valid", auth_dkim, "pass"},
    {"check_dkim_verified", auth_dkim, "pass"},
    {"check_dmarc_pass", auth_dmarc, "pass"},
    {"check_dmarc_missing", auth_dmarc, "none"},
    {"check_dmarc_reject", auth_dmarc, "fail", "reject"},
    {"check_dmarc_quarantine", auth_dmarc, "fail", "quarantine"},
    {"check_dmarc_none", auth_dmarc, "fail", "none"},
});

constexpr auto kListFunctions = std::to_array<std::pair<std::string_view, FieldKind>>({
    {"check_rbl", client_ip},
    {"check_rbl_txt", client_ip},
    {"check_rbl_envfrom", mail_from_domain},
    {"check_rbl_from_host", from_domain},
    {"check_rbl_from_domain", from_domain},
});

std::optional<FieldKind> listed_field_of(std::string_view function) {
  for (const auto& [name, field] : kListFunctions) {
    if (name == function) return field;
  }
  return std::nullopt;
}

// Answers are 127.0.x.y, and stand here as the number of their last two bytes.
constexpr unsigned kAnswers = 1 << 16;

std::string answer_text(unsigned answer) {
  return fmt::format("127.0.{}.{}", answer >> 8, answer & 255);
}

std::optional<unsigned> answer_in(std::string_view text) {
  const std::optional<Network> address =
      text.starts_with("127.0.") ? parse_network(text) : std::nullopt;
  if (!address || address->prefix != Network::kBits) return std::nullopt;
  return address->address[14] * 256U + address->address[15];
}

// An address, a range of them, a bit mask or a regex.
std::function<bool(unsigned)> answer_test(const std::string& text) {
  const std::vector<std::string_view> ends = split(text, '-');
  if (const auto first = answer_in(ends.front()), last = answer_in(ends.back()); first && last)
    return [=](unsigned answer) { return answer >= *first && answer <= *last; };
  char* end = nullptr;
  const auto mask = std::strtoul(text.c_str(), &end, text.starts_with("0x") ? 16 : 10);
  if (*end == '\0' && mask < 256)
    return [=](unsigned answer) { return answer < 256 && (answer & mask) != 0; };
  const auto regex = std::make_shared<BacktrackingRegex>(text, RegexInput::bytes);
  return [=](unsigned answer) {
    std::size_t steps = 1000;
    return regex->search(answer_text(answer), 1, steps).matches > 0;
  };
}

// As few CIDR blocks as possible.
std::vector<std::string> answers_meant(const std::string& text) {
  constexpr std::size_t kMaxBlocks = 256;
  if (text.empty()) return {};
  if (parse_network(text) && !contains(text, "/")) return {text};
  const std::function<bool(unsigned)> is_hit = answer_test(text);
  // By answer, how many hits in a row start there.
  std::vector<unsigned> run(kAnswers + 1);
  for (unsigned answer = kAnswers; answer-- > 0;)
    run[answer] = is_hit(answer) ? run[answer + 1] + 1 : 0;
  std::vector<std::string> blocks;
  for (unsigned answer = 0; answer < kAnswers;) {
    unsigned bits = 0;
    while (answer % (2U << bits) == 0 && run[answer] >= 2U << bits) ++bits;
    if (run[answer] > 0)
      blocks.push_back(answer_text(answer) + (bits > 0 ? fmt::format("/{}", 32 - bits) : ""));
    answer += 1U << bits;
  }
  if (blocks.empty() || blocks.size() > kMaxBlocks)
    fail("the answers {} cannot be written as up to {} address blocks", in_quotes(text),
         kMaxBlocks);
  return blocks;
}

Expression listing_in(const std::string& rule, std::string_view zone, FieldKind of,
                      const std::string& answers, CfSettings& settings) {
  const std::string name = spellings_of(zone).ascii;
  if (!is_dns_name(name)) fail("{} is not a zone", in_quotes(zone));
  return test_of({listed}, Operator::is,
                 {settings.add_dns_list(rule, {name, of, answers_meant(answers)})});
}

Expression signers_test(FieldKind field, const EvalCall& call) {
  for (const std::string& signer : call.arguments) {
    if (!is_dns_name(signer) ||
        !operand_problem({.field = {field}, .op = Operator::is}, signer).empty())
      fail("{} is not a signer's domain", in_quotes(signer));
  }
  return test_of({field}, Operator::is, call.arguments);
}

CfTest test_result(const ResultRule& rule, const EvalCall& call) {
  CfTest test{.holds = test_of({rule.field}, Operator::is, {std::string(rule.result)}),
              .verified = {rule.field}};
  if (!rule.policy.empty())
    test.holds = all_of(
        {test.holds, test_of({auth_dmarc_policy}, Operator::is, {std::string(rule.policy)})});
  if (rule.field == auth_dkim && !call.arguments.empty())
    test.holds = signers_test(auth_dkim_domain, call);
  return test;
}

}  // namespace

bool NetworkRules::take(const CfLine& line) {
  if (line.keyword != "urirhsbl" && line.keyword != "urirhssub") return false;
  std::string_view value = line.value;
  const std::string rule(take_first_word(value));
  link_lists_[rule] = value;
  return true;
}

void NetworkRules::note(const EvalCall& call) {
  if (listed_field_of(call.function) && call.arguments.size() >= 2)
    sets_.try_emplace(call.arguments.front(), call);
}

bool NetworkRules::knows(const EvalCall& call) {
  const std::string& function = call.function;
  return listed_field_of(function) || function == "check_rbl_sub" || function == "check_uridnsbl" ||
         function == "check_dkim_signed" || function == "check_dkim_valid_author_sig" ||
         std::ranges::count(kResultRules, function, &ResultRule::function) != 0;
}

CfTest NetworkRules::translate(const std::string& rule, const EvalCall& call,
                               CfSettings& settings) const {
  const auto* result = std::ranges::find(kResultRules, call.function, &ResultRule::function);
  if (result != kResultRules.end()) return test_result(*result, call);
  if (call.function == "check_dkim_valid_author_sig") {
    return {.holds = call.arguments.empty() ? existence_of({from_signed})
                                            : signers_test(from_signed, call),
            .verified = {auth_dkim}};
  }
  if (call.function == "check_dkim_signed") {
    if (!call.arguments.empty()) fail("riddle knows the domains of valid signatures only");
    return {existence_of({header, "dkim-signature"})};
  }
  if (call.function != "check_uridnsbl") return test_list(rule, call, settings);
  const auto list = link_lists_.find(call.arguments.empty() ? rule : call.arguments.front());
  if (list == link_lists_.end())
    fail("no urirhsbl defines it, and riddle does not look up a link's name servers or addresses");
  std::string_view rest = list->second;
  const std::string_view zone = take_first_word(rest);
  take_first_word(rest);
  return {listing_in(rule, zone, url_domain, std::string(rest), settings)};
}

CfTest NetworkRules::test_list(const std::string& rule, const EvalCall& call,
                               CfSettings& settings) const {
  if (call.arguments.size() < 2) fail("it has too few arguments");
  const std::string& set = call.arguments.front();
  const bool is_part = call.function == "check_rbl_sub";
  if (is_part && !sets_.contains(set))
    fail("no check_rbl in these files defines {}", in_quotes(set));
  const EvalCall& query = is_part ? sets_.at(set) : call;
  const std::string answers = is_part || call.arguments.size() > 2 ? call.arguments.back() : "";
  if (query.function == "check_rbl_txt" && !answers.empty())
    fail("riddle does not read TXT answers");
  if (set.ends_with("-untrusted")) fail("riddle looks up only the client, and this leaves it out");
  const FieldKind of = listed_field_of(query.function).value_or(client_ip);
  CfTest test{listing_in(rule, query.arguments[1], of, answers, settings)};
  if (of == client_ip && !set.ends_with("-lastexternal") && !set.ends_with("-firsttrusted"))
    test.shortfall = "riddle looks up only the client, and not the relays before it";
  return test;
}

}  // namespace riddle
