#include "daemon/dns/spf.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/strings.h"
#include "daemon/dns/spf_record.h"
#include "mail/auth_result.h"

namespace riddle {
namespace {

// RFC 7208, 4.6.4.
constexpr std::size_t kMaxTermsWithLookups = 10;
constexpr std::size_t kMaxVoidLookups = 2;
constexpr std::size_t kMaxHostsOfTerm = 10;
constexpr unsigned kBitsBeforeIp4 = 96;

// It ends the whole check, from any depth of includes.
struct SpfError : std::exception {
  SpfError(const char* result, std::string reason) : outcome{result, std::move(reason)} {}

  SpfOutcome outcome;
};

bool is_within(std::string_view name, const std::string& domain) {
  return name == domain || name.ends_with("." + domain);
}

class SpfEvaluation {
 public:
  SpfEvaluation(const SpfRequest& request, const Ask& ask, const Ask& ask_ahead)
      : request_(request), is_ip4_(request.client.is_ipv4()), ask_(ask), ask_ahead_(ask_ahead) {}

  /// Why a name of the client could not be checked; empty if all could.
  const std::string& failure_passed_over() const { return failure_passed_over_; }
  /// Once it is set, results are guesses.
  bool lacks_answer() const { return lacks_answer_; }

  std::string check_host(const std::string& domain) {
    if (!contains(domain, ".")) return kNoResult;
    const Records texts = records({domain, RecordType::txt});
    const auto text = std::ranges::find_if(texts, is_spf_record);
    if (text == texts.end()) return kNoResult;
    if (std::ranges::count_if(texts, is_spf_record) > 1)
      throw SpfError(kPermError, domain + " has several records");
    const std::optional<SpfRecord> record = parse_spf_record(*text);
    if (!record) throw SpfError(kPermError, fmt::format("the record of {} is malformed", domain));
    for (const SpfDirective& directive : record->directives) {
      if (matches(directive, domain)) return directive.result;
    }
    return record->redirect.empty() ? kNeutral
                                    : check_other_host(target_of(record->redirect, domain));
  }

 private:
  using Records = std::span<const std::string>;

  std::string check_other_host(const std::string& domain) {
    std::string result = check_host(domain);
    if (result == kNoResult && !lacks_answer_)
      throw SpfError(kPermError, domain + " has no record");
    return result;
  }

  bool matches(const SpfDirective& directive, const std::string& domain) {
    using enum SpfDirective::Mechanism;
    const SpfDirective::Mechanism mechanism = directive.mechanism;
    if (mechanism == all) return true;
    if (mechanism == ip4 || mechanism == ip6)
      return is_ip4_ == (mechanism == ip4) && directive.network.includes(request_.client);
    const std::string target = target_of(directive.domain, domain);
    const unsigned prefix = is_ip4_ ? kBitsBeforeIp4 + directive.ip4_prefix : directive.ip6_prefix;
    if (mechanism == include) return check_other_host(target) == kPass;
    if (mechanism == exists) return !records_of_term({target, RecordType::a}).empty();
    if (mechanism == a) return include_client(records_of_term(addresses_of(target)), prefix);
    if (mechanism == ptr) return !validated_name(target).empty();
    const Records hosts = records_of_term({target, RecordType::mx});
    if (hosts.size() > kMaxHostsOfTerm)
      throw SpfError(kPermError,
                     fmt::format("{} has more than {} MX hosts", target, kMaxHostsOfTerm));
    return std::ranges::any_of(hosts, [&](const std::string& host) {
      return include_client(records(addresses_of(host)), prefix);
    });
  }

  void count_term() {
    if (++terms_ > kMaxTermsWithLookups)
      throw SpfError(kPermError,
                     fmt::format("more than {} terms need look-ups", kMaxTermsWithLookups));
  }

  std::string target_of(std::string_view named, const std::string& domain) {
    count_term();
    if (named.empty()) return domain;
    return expand_spf_domain(named, [&](char letter) { return value_of(letter, domain); });
  }

  std::string value_of(char letter, const std::string& domain) {
    if (letter == 's') return request_.local_part + "@" + request_.domain;
    if (letter == 'l') return request_.local_part;
    if (letter == 'o') return request_.domain;
    if (letter == 'd') return domain;
    if (letter == 'h') return request_.helo;
    if (letter == 'v') return is_ip4_ ? "in-addr" : "ip6";
    if (letter == 'p') {
      count_term();
      std::string name = validated_name(domain);
      if (name.empty()) name = validated_name("");
      return name.empty() ? "unknown" : name;
    }
    const std::string reversed = reversed_labels(request_.client);
    std::vector<std::string_view> labels = split(reversed, '.');
    std::ranges::reverse(labels);
    return join(labels, ".");
  }

  // A name of the client that leads back to it, within `domain` unless that is empty. Errors of DNS
  // count as no match (5.5).
  std::string validated_name(const std::string& domain) {
    const Answer* names =
        answer_to({reversed_labels(request_.client) + (is_ip4_ ? ".in-addr.arpa" : ".ip6.arpa"),
                   RecordType::ptr});
    for (std::size_t i = 0;
         names != nullptr && i < std::min(names->records.size(), kMaxHostsOfTerm); ++i) {
      const std::string& name = names->records[i];
      if (!domain.empty() && !is_within(name, domain)) continue;
      const Answer* addresses = answer_to(addresses_of(name));
      if (addresses != nullptr && include_client(addresses->records, Network::kBits)) return name;
    }
    return {};
  }

  Question addresses_of(const std::string& host) const {
    return {host, is_ip4_ ? RecordType::a : RecordType::aaaa};
  }

  bool include_client(Records addresses, unsigned prefix) const {
    return std::ranges::any_of(addresses, [&](const std::string& text) {
      const std::optional<Network> address = parse_network(text);
      return address && address->widened(prefix).includes(request_.client);
    });
  }

  const Answer* answer_to(const Question& question) {
    const Answer* answer = lacks_answer_ ? ask_ahead_(question) : ask_(question);
    lacks_answer_ |= answer == nullptr;
    if (answer != nullptr && answer->failed())
      failure_passed_over_ = question.name + ": " + answer->failure;
    return answer;
  }

  Records records(const Question& question) {
    const Answer* answer = answer_to(question);
    if (answer == nullptr) return {};
    if (answer->failed()) throw SpfError(kTempError, question.name + ": " + answer->failure);
    return answer->records;
  }

  Records records_of_term(const Question& question) {
    const Records found = records(question);
    if (found.empty() && !lacks_answer_ && ++void_lookups_ > kMaxVoidLookups)
      throw SpfError(kPermError,
                     fmt::format("more than {} look-ups find nothing", kMaxVoidLookups));
    return found;
  }

  const SpfRequest& request_;
  bool is_ip4_;
  const Ask& ask_;
  const Ask& ask_ahead_;
  bool lacks_answer_ = false;
  std::string failure_passed_over_;
  std::size_t terms_ = 0;
  std::size_t void_lookups_ = 0;
};

}  // namespace

std::optional<SpfOutcome> check_spf(const SpfRequest& request, const Ask& ask,
                                    const Ask& ask_ahead) {
  SpfEvaluation evaluation(request, ask, ask_ahead);
  SpfOutcome outcome;
  try {
    outcome.result = evaluation.check_host(request.domain);
  } catch (const SpfError& error) {
    outcome = error.outcome;
  }
  // The RFC would let it fail, and a rule could then refuse mail for good for want of an answer.
  if (outcome.result != kPass && !evaluation.failure_passed_over().empty())
    outcome = {kTempError, evaluation.failure_passed_over()};
  return evaluation.lacks_answer() ? std::nullopt : std::optional(outcome);
}

}  // namespace riddle
