#include "daemon/decide/dns_results.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/fields/auth_header.h"
#include "mail/fields/auth_results.h"
#include "mail/own_tags.h"

namespace riddle {
namespace {

void emit_lists(const std::vector<std::string>& names, FieldSink& sink) {
  for (const std::string& name : names) sink.text(FieldKind::listed, name);
}

}  // namespace

std::string DnsResults::names_unanswered() const {
  std::vector<std::string_view> names;
  for (const AuthResult& one : auth) {
    if (one.result == kTempError && std::ranges::count(names, to_string(one.method)) == 0)
      names.push_back(to_string(one.method));
  }
  names.insert(names.end(), perhaps_listed.begin(), perhaps_listed.end());
  return join(names, ", ");
}

void emit_certain(const DnsResults& results, bool at_end, FieldSink& sink) {
  std::vector<AuthResult> answered = results.auth;
  std::erase_if(answered, [](const AuthResult& one) { return one.result == kTempError; });
  emit_auth_results(answered, at_end ? results.from_domain : std::nullopt, sink);
  emit_lists(results.listed, sink);
}

void emit_possible(const DnsResults& results, FieldSink& sink) {
  emit_final(results, sink);
  emit_lists(results.perhaps_listed, sink);
  for (AuthResult one : results.auth) {
    if (one.result != kTempError) continue;
    for (const char* word : {kPass, kFail, kSoftFail, kNeutral, kNoResult, kPolicy, kPermError}) {
      one.result = word;
      emit_auth_results({&one, 1}, results.from_domain, sink);
    }
    if (one.method != AuthMethod::dmarc) continue;
    for (const std::string_view policy : kDmarcPolicies)
      sink.text(FieldKind::auth_dmarc_policy, policy);
  }
}

void emit_as_if_passed(DnsResults results, FieldSink& sink) {
  for (AuthResult& one : results.auth) {
    if (one.result == kTempError) one.result = kPass;
  }
  emit_final(results, sink);
}

void emit_final(const DnsResults& results, FieldSink& sink) {
  emit_auth_results(results.auth, results.from_domain, sink);
  emit_lists(results.listed, sink);
}

std::vector<Edit> result_headers(const DnsResults& results, const ParserOptions& options) {
  std::vector<Edit> headers;
  if (options.has_dns_lists) {
    headers.push_back(
        {Edit::Kind::prepend_header, std::string(kListedHeader),
         results.listed.empty() ? std::string(kNotListed) : join(results.listed, ", ")});
  }
  if (!results.auth.empty()) {
    headers.push_back({Edit::Kind::prepend_header, std::string(kAuthHeader),
                       write_auth_header(options.own_authserv_id, results.auth)});
  }
  return headers;
}

std::string result_header_lines(const DnsResults& results, const ParserOptions& options) {
  std::string lines;
  for (const Edit& header : result_headers(results, options))
    lines.insert(0, header.name + ": " + header.value + "\n");
  return lines;
}

}  // namespace riddle
