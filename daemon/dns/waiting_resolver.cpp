#include "daemon/dns/waiting_resolver.h"

#include <future>

#include "base/strings.h"
#include "config/site/site_judge.h"
#include "daemon/dns/dns_checks.h"
#include "daemon/dns/lookups.h"
#include "mail/fields/received.h"
#include "mail/mime/header_reader.h"
#include "mail/own_tags.h"

namespace riddle {
namespace {

template <class Asker>
void wait_for_answers(Asker& asker, std::chrono::milliseconds timeout) {
  const auto answered = std::make_shared<std::promise<void>>();
  const std::future<void> future = answered->get_future();
  if (!asker.is_answered(MessageChecks::Scope::all, [answered] { answered->set_value(); }))
    future.wait_for(timeout);
}

void fill_in(Envelope& envelope, std::string_view message, const DnsSettings& settings) {
  if (!envelope.mail_from) envelope.mail_from = envelope_in_headers(message).mail_from;
  for_each_header(message, [&](std::string_view name, std::string_view value) {
    if (name != "received" || envelope.client_ip) return;
    const Hop hop = parse_received(value);
    const std::optional<Network> client = parse_network(hop.from_address);
    if (!client || client->is_private() || settings.is_own(*client)) return;
    envelope.client_ip = hop.from_address;
    if (hop.from_names.empty()) return;
    envelope.helo = envelope.helo.value_or(hop.from_names.front());
    envelope.client_name = envelope.client_name.value_or(hop.from_names.back());
  });
}

void feed(std::string_view message, MessageChecks& checks) {
  for (std::string_view header; !(header = take_raw_header(message)).empty();) {
    if (header_name_in(header).empty()) continue;
    header.remove_suffix(header.ends_with("\r\n") ? 2 : header.ends_with('\n') ? 1 : 0);
    checks.header(header.substr(0, header.find(':')), raw_value_in(header));
  }
  checks.end_headers();
  take_line(message);
  checks.body(message);
}

}  // namespace

WaitingResolver::WaitingResolver(Settings settings) : settings_(std::move(settings)) {
  resolver_.configure(settings_.dns, 1);
}

CheckedMessage WaitingResolver::check(std::string_view message, Envelope envelope) {
  const ParserOptions& options = settings_.parser;
  const std::string rest = without_own_results(message, options);
  fill_in(envelope, rest, settings_.dns);
  const std::unique_ptr<MessageChecks> checks = begin_checks(resolver_, settings_, envelope);
  feed(without_own_tags(rest, options).value_or(rest), *checks);
  if (checks->wants_links()) {
    const FieldValues values = read_fields(rest, {options});
    for (const std::string& domain : values.of({FieldKind::url_domain})) checks->link(domain);
  }
  wait_for_answers(*checks, settings_.dns.timeout);
  DnsResults results = checks->finish();
  // An mbox's From line would be no header below the new ones.
  std::string_view after = rest;
  if (after.starts_with("From ")) take_line(after);
  return {result_header_lines(results, options).append(after), std::move(results.checks)};
}

std::vector<Answer> WaitingResolver::ask(std::span<const Question> questions) {
  const auto lookups = std::make_shared<Lookups>(resolver_);
  for (const Question& question : questions) lookups->start(question, Lookups::Scope::all);
  wait_for_answers(*lookups, settings_.dns.timeout);
  std::vector<Answer> answers;
  for (const Question& question : questions) {
    const Answer* answer = lookups->answer_to(question);
    answers.push_back(answer == nullptr ? Answer{.failure = kNoAnswerInTime} : *answer);
  }
  return answers;
}

}  // namespace riddle
