#include "daemon/dns/dns_checks.h"

#include <algorithm>
#include <iterator>

#include "base/strings.h"
#include "daemon/dns/dkim.h"
#include "daemon/dns/dmarc.h"
#include "daemon/dns/dns_list.h"
#include "daemon/dns/list_checks.h"
#include "mail/fields/address.h"
#include "mail/fields/from_domain.h"
#include "mail/mime/encoded_words.h"
#include "mail/text/charset.h"

namespace riddle {
namespace {

// Of what goes into SPF's macros. RFC 5321 allows no more.
constexpr std::size_t kMaxMacroValue = 256;

// Its mail is the site's own, or has been checked at the border. That is not signed yet, and
// would fail SPF.
bool is_own_client(const DnsSettings& settings, const Envelope& envelope) {
  const std::optional<Network> client = parse_network(envelope.client_ip.value_or(""));
  return !envelope.auth_user.value_or("").empty() || (client && settings.is_own(*client));
}

void for_each_client_value(const Envelope& envelope,
                           const std::function<void(FieldKind, std::string_view)>& take) {
  take(FieldKind::client_ip, envelope.client_ip.value_or(""));
  take(FieldKind::client_name, valid_utf8(envelope.client_name.value_or("")));
  take(FieldKind::helo, valid_utf8(envelope.helo.value_or("")));
}

class Checks : public MessageChecks {
 public:
  Checks(Resolver& resolver, const Settings& settings, const Envelope& envelope)
      : lookups_(std::make_shared<Lookups>(resolver)),
        lists_(settings.dns.lists, *lookups_),
        dkim_(settings.parser.limits.header_bytes),
        charset_(settings.parser.default_charset) {
    const std::string sender = bare_address(envelope.mail_from.value_or(""));
    if (!is_own_client(settings.dns, envelope)) {
      methods_ = settings.dns.verify;
      for_each_client_value(
          envelope, [this](FieldKind field, std::string_view value) { lists_.add(field, value); });
    }
    lists_.add(FieldKind::mail_from_domain, domain_of(sender));
    if (methods_.contains(AuthMethod::spf)) start_spf(envelope, sender);
  }
  Checks(const Checks&) = delete;
  Checks& operator=(const Checks&) = delete;
  ~Checks() override { lookups_->close(); }

  const AuthMethods& methods() const override { return methods_; }

  void header(std::string_view name, std::string_view value) override {
    if (methods_.contains(AuthMethod::dkim)) dkim_.header(name, value);
    if (equals_ignoring_case(trim(name), "from")) add_from(value);
  }

  void end_headers() override {
    stage_ = Stage::headers;
    dkim_.end_headers();
    for (const DkimSignature& signature : dkim_.signatures()) {
      if (signature.key) lookups_->start(*signature.key, Scope::all);
    }
    for (const Question& question : questions_of_dmarc()) lookups_->start(question, Scope::all);
  }

  bool needs_body() const override { return dkim_.needs_body(); }
  void body(std::string_view chunk) override { dkim_.body(chunk); }
  bool wants_links() const override { return lists_.wants(FieldKind::url_domain); }
  void link(std::string_view domain) override { lists_.add(FieldKind::url_domain, domain); }
  bool is_answered(Scope scope, const Wake& wake) override {
    return lookups_->is_answered(scope, wake);
  }

  DnsResults results_so_far() override {
    DnsResults results{.from_domain = stage_ >= Stage::headers ? from_.sole() : std::nullopt};
    if (methods_.contains(AuthMethod::spf)) report_spf(results);
    if (methods_.contains(AuthMethod::dkim)) report_dkim(results);
    if (methods_.contains(AuthMethod::dmarc)) report_dmarc(results);
    lists_.report(stage_, results);
    return results;
  }

  DnsResults finish() override {
    stage_ = Stage::end;
    lookups_->close();
    dkim_.finish(answers());
    return results_so_far();
  }

 private:
  Ask answers() const {
    return [this](const Question& question) { return lookups_->answer_to(question); };
  }

  void start_spf(const Envelope& envelope, const std::string& sender) {
    const std::string helo = spellings_of(valid_utf8(envelope.helo.value_or(""))).ascii;
    spf_.is_for_helo = sender.empty();
    spf_.domain = sender.empty() ? helo : spellings_of(domain_of(sender)).ascii;
    const std::optional<Network> client = parse_network(envelope.client_ip.value_or(""));
    if (!is_dns_name(spf_.domain)) spf_.domain.clear();
    if (!envelope.client_ip || !envelope.mail_from) {
      // As for stored mail that does not say. A guess could make DMARC fail.
      no_spf_ = {kTempError, "the envelope is not known; give --client-ip and --mail-from"};
      return;
    }
    if (!client || spf_.domain.empty()) {
      no_spf_ = {kNoResult};
      return;
    }
    const std::string local_part = sender.substr(0, std::min(sender.rfind('@'), kMaxMacroValue));
    lookups_->start_spf({*client, local_part.empty() ? "postmaster" : local_part, spf_.domain,
                         helo.substr(0, kMaxMacroValue)});
  }

  // As the parser reads it, which a verdict that is fixed early may have put to rest.
  void add_from(std::string_view value) {
    std::string unfolded(value);
    std::erase_if(unfolded, [](char c) { return c == '\r' || c == '\n'; });
    Defects ignored;
    HeaderDecoder decoder(charset_, ignored);
    from_.begin_header();
    for (const Address& mailbox : parse_addresses(trim(unfolded))) {
      if (mailbox.address.empty()) continue;
      const std::string address = decoder.convert(mailbox.address);
      from_.add(domain_of(address));
      claim(domain_of(address));
      lists_.add(FieldKind::from_domain, domain_of(address));
    }
  }

  // Stray dots, or a second From, must not be a way around a domain's policy.
  void claim(std::string_view domain) {
    const std::string name = join(words_between(spellings_of(domain).ascii, "."), ".");
    if (contains(name, ".") && claimed_.size() <= kMaxFromDomains &&
        std::ranges::count(claimed_, name) == 0)
      claimed_.push_back(name);
  }

  std::vector<Question> questions_of_dmarc() const {
    std::vector<Question> questions;
    if (!methods_.contains(AuthMethod::dmarc) || claimed_.size() > kMaxFromDomains)
      return questions;
    for (const std::string& domain : claimed_)
      std::ranges::move(dmarc_questions(domain), std::back_inserter(questions));
    return questions;
  }

  void report(AuthResult result, std::string detail, std::int64_t milliseconds,
              DnsResults& results) const {
    if (stage_ == Stage::end || result.result != kTempError) {
      results.checks.push_back({std::string(to_string(result.method)),
                                is_dns_name(result.domain) ? result.domain : "", result.result,
                                std::move(detail), milliseconds});
    }
    results.auth.push_back(std::move(result));
  }

  void report_spf(DnsResults& results) const {
    const SpfOutcome outcome = lookups_->spf().value_or(no_spf_);
    AuthResult spf = spf_;
    spf.result = outcome.result;
    report(std::move(spf), outcome.reason, lookups_->milliseconds_for_spf(), results);
  }

  void report_dkim(DnsResults& results) const {
    if (dkim_.signatures().empty())
      report({AuthMethod::dkim, stage_ >= Stage::headers ? kNoResult : kTempError}, "", 0, results);
    for (const auto& [domain, key, result, reason] : dkim_.signatures())
      report({AuthMethod::dkim, result, domain}, reason,
             key ? lookups_->milliseconds_for({&*key, 1}) : 0, results);
  }

  void report_dmarc(DnsResults& results) const {
    const std::string domain = from_.first().value_or("");
    if (stage_ < Stage::end) return report({AuthMethod::dmarc, kTempError, domain}, "", 0, results);
    if (claimed_.empty())
      return report({AuthMethod::dmarc, kPermError}, "From has no domain", 0, results);
    const bool is_sound = from_.sole() && is_dns_name(domain);
    AuthResult dmarc = is_sound ? check_dmarc(domain, results.auth, answers())
                                : AuthResult{AuthMethod::dmarc, kFail, domain, false,
                                             strictest_policy(claimed_, answers())};
    std::vector<std::string> details;
    if (!is_sound)
      details.emplace_back(from_.sole() ? "the domain is malformed"
                                        : "there is more than one From");
    if (!dmarc.policy.empty()) details.push_back("the policy is " + dmarc.policy);
    report(std::move(dmarc), join(details, "; "), lookups_->milliseconds_for(questions_of_dmarc()),
           results);
  }

  std::shared_ptr<Lookups> lookups_;
  AuthMethods methods_;
  ListChecks lists_;
  DkimVerifier dkim_;
  const std::string& charset_;
  /// Without its result.
  AuthResult spf_;
  /// For as long as the look-ups have none.
  SpfOutcome no_spf_{kTempError, kNoAnswerInTime};
  FromDomain from_;
  std::vector<std::string> claimed_;
  Stage stage_ = Stage::mail;
};

}  // namespace

std::unique_ptr<MessageChecks> begin_checks(Resolver& resolver, const Settings& settings,
                                            const Envelope& envelope) {
  return std::make_unique<Checks>(resolver, settings, envelope);
}

void LiveDns::look_ahead(const LoadedConfig& config, const Envelope& envelope) {
  const DnsSettings& settings = config.settings.dns;
  if (settings.lists.empty() || is_own_client(settings, envelope)) return;
  resolver_.configure(settings, config.load_number);
  for_each_client_value(envelope, [&](FieldKind field, std::string_view value) {
    for (const DnsList& list : settings.lists) {
      if (std::ranges::count(list.of, field) == 0) continue;
      for (const std::string& key : list_keys(field, value))
        resolver_.ask(list_question(list, key), {});
    }
  });
}

std::unique_ptr<MessageChecks> LiveDns::begin(const LoadedConfig& config,
                                              const Envelope& envelope) {
  resolver_.configure(config.settings.dns, config.load_number);
  return begin_checks(resolver_, config.settings, envelope);
}

}  // namespace riddle
