#include "mail/fields/auth_results.h"

#include <algorithm>

#include "mail/fields/auth_header.h"
#include "mail/fields/domain.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxTrustedResults = 256;

bool speaks_of_from(const AuthResult& dmarc, const std::optional<std::string>& from_domain) {
  // Rspamd names the registered domain, if the policy was found there.
  const bool names_it = from_domain && (dmarc.domain == *from_domain ||
                                        dmarc.domain == registered_domain(*from_domain));
  // A second From must not hide a failure.
  const bool in_doubt = !from_domain || dmarc.domain.empty();
  return names_it || (in_doubt && dmarc.result != kPass);
}

bool verify_from(std::span<const AuthResult> results, const std::string& from_domain) {
  bool passed = false;
  for (const AuthResult& one : results) {
    if (one.method != AuthMethod::dmarc) {
      passed |= one.result == kPass && !one.is_for_helo && are_aligned(one.domain, from_domain);
    } else if (speaks_of_from(one, from_domain)) {
      // The domain may ask for strict alignment.
      if (one.result == kFail) return false;
      passed |= one.result == kPass;
    }
  }
  return passed;
}

FieldKind field_of(AuthMethod method) {
  if (method == AuthMethod::spf) return FieldKind::auth_spf;
  return method == AuthMethod::dkim ? FieldKind::auth_dkim : FieldKind::auth_dmarc;
}

}  // namespace

bool wants_auth_fields(const FieldSink& sink) {
  using enum FieldKind;
  return std::ranges::any_of(std::array{auth_spf, auth_spf_domain, auth_dkim, auth_dkim_domain,
                                        auth_dmarc, auth_dmarc_policy, from_verified, from_signed},
                             [&](FieldKind kind) { return sink.wants(kind); });
}

bool are_aligned(const std::string& domain, const std::string& from_domain) {
  return !domain.empty() && registered_domain(domain) == registered_domain(from_domain);
}

void emit_auth_results(std::span<const AuthResult> results,
                       const std::optional<std::string>& from_domain, FieldSink& sink) {
  for (const AuthResult& one : results) {
    if (one.method == AuthMethod::dmarc && !speaks_of_from(one, from_domain)) continue;
    sink.text(field_of(one.method), one.result);
    if (!one.policy.empty()) sink.text(FieldKind::auth_dmarc_policy, one.policy);
    if (one.result != kPass) continue;
    // A pass for the HELO name says nothing of the sender.
    if (one.method == AuthMethod::spf && !one.is_for_helo)
      sink.text(FieldKind::auth_spf_domain, one.domain);
    if (one.method != AuthMethod::dkim) continue;
    emit_domain(FieldKind::auth_dkim_domain, one.domain, sink);
    if (one.domain == from_domain) emit_domain(FieldKind::from_signed, one.domain, sink);
  }
  if (from_domain && verify_from(results, *from_domain))
    emit_domain(FieldKind::from_verified, *from_domain, sink);
}

void TrustedResults::add(std::string_view value) {
  if (!options_.trusts_any_server()) return;
  std::optional<AuthHeader> header = parse_auth_header(value);
  if (!header) return;
  if (!options_.own_authserv_id.empty() && is_server(header->server, options_.own_authserv_id)) {
    // The daemon leaves one, at the top.
    if (own_.empty() && !is_arriving_) own_ = std::move(header->results);
    return;
  }
  const auto is_it = [&](const std::string& id) { return is_server(header->server, id); };
  if (std::ranges::none_of(options_.trusted_authserv_ids, is_it)) return;
  for (AuthResult& one : header->results) {
    // Nobody gains by forging a failure.
    if ((one.result != kPass || header->is_plain) && of_others_.size() < kMaxTrustedResults)
      of_others_.push_back(std::move(one));
  }
}

void TrustedResults::emit(const std::optional<std::string>& from_domain, FieldSink& sink) {
  for (const AuthResult& one : own_) left_out_.insert(one.method);
  std::erase_if(of_others_, [&](const AuthResult& one) { return left_out_.contains(one.method); });
  emit_auth_results(own_, from_domain, sink);
  emit_auth_results(of_others_, from_domain, sink);
}

}  // namespace riddle
