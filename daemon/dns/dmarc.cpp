#include "daemon/dns/dmarc.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/strings.h"
#include "mail/fields/auth_results.h"
#include "mail/fields/domain.h"

namespace riddle {
namespace {

using DmarcTags = std::map<std::string, std::string>;

std::optional<DmarcTags> parse_dmarc_record(std::string_view text) {
  DmarcTags tags;
  for (const std::string_view tag : split(text, ';')) {
    const std::string name = lower(trim(tag.substr(0, tag.find('='))));
    const std::string_view value = contains(tag, "=") ? trim(tag.substr(tag.find('=') + 1)) : "";
    if (tags.empty() && (name != "v" || value != "DMARC1")) return std::nullopt;
    tags.emplace(name, lower(value));
  }
  return tags.empty() ? std::nullopt : std::optional(tags);
}

// Empty if the record counts for nothing (6.6.3).
std::string policy_in(DmarcTags& tags, bool for_subdomain) {
  const auto rank_of = [&](const char* tag) {
    return static_cast<std::size_t>(std::ranges::find(kDmarcPolicies, tags[tag]) -
                                    kDmarcPolicies.begin());
  };
  const bool has_own_for_subdomains = tags.contains("sp");
  if (rank_of("p") == kDmarcPolicies.size() ||
      (has_own_for_subdomains && rank_of("sp") == kDmarcPolicies.size()))
    return contains(tags["rua"], ":") ? std::string(kDmarcPolicies.front()) : "";
  const std::size_t rank = rank_of(for_subdomain && has_own_for_subdomains ? "sp" : "p");
  // Where only a share is to get the policy, all get the next milder one: no verdict is by chance.
  const bool is_on_trial = parse_number(tags["pct"]).value_or(100) < 100 || tags["t"] == "y";
  return std::string(kDmarcPolicies[is_on_trial && rank > 0 ? rank - 1 : rank]);
}

const char* alignment_of(const std::string& from_domain, std::span<const AuthResult> others,
                         DmarcTags& tags) {
  const char* result = kFail;
  for (const AuthResult& one : others) {
    const bool is_strict = tags[one.method == AuthMethod::spf ? "aspf" : "adkim"] == "s";
    // Stored mail may not say who its sender was.
    if (one.result == kTempError && one.domain.empty()) result = kTempError;
    if (is_strict ? one.domain != from_domain : !are_aligned(one.domain, from_domain)) continue;
    if (one.result == kPass) return kPass;
    if (one.result == kTempError) result = kTempError;
  }
  return result;
}

}  // namespace

std::vector<Question> dmarc_questions(const std::string& from_domain) {
  std::vector<Question> questions{{"_dmarc." + from_domain, RecordType::txt}};
  if (const std::string organisation = registered_domain(from_domain); organisation != from_domain)
    questions.push_back({"_dmarc." + organisation, RecordType::txt});
  return questions;
}

AuthResult check_dmarc(const std::string& from_domain, std::span<const AuthResult> others,
                       const Ask& ask) {
  AuthResult dmarc{AuthMethod::dmarc, kNoResult, from_domain};
  bool for_subdomain = false;
  for (const Question& question : dmarc_questions(from_domain)) {
    const Answer* answer = ask(question);
    if (answer == nullptr || answer->failed()) return {AuthMethod::dmarc, kTempError, from_domain};
    std::vector<DmarcTags> records;
    for (const std::string& text : answer->records) {
      if (std::optional<DmarcTags> tags = parse_dmarc_record(text))
        records.push_back(std::move(*tags));
    }
    if (records.size() == 1) dmarc.policy = policy_in(records.front(), for_subdomain);
    if (!dmarc.policy.empty()) dmarc.result = alignment_of(from_domain, others, records.front());
    if (!records.empty()) break;
    for_subdomain = true;
  }
  return dmarc;
}

std::string strictest_policy(std::span<const std::string> domains, const Ask& ask) {
  if (domains.size() > kMaxFromDomains) return std::string(kDmarcPolicies.back());
  std::string strictest;
  // The policies are in the order of the alphabet too.
  for (const std::string& domain : domains)
    strictest = std::max(strictest, check_dmarc(domain, {}, ask).policy);
  return strictest;
}

}  // namespace riddle
