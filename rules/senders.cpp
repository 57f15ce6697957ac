#include "rules/senders.h"

#include "mail/auth_result.h"
#include "mail/fields/address.h"
#include "rules/operand.h"

namespace riddle {
namespace {

// Each is looked up for each recipient. A sender who adds more could as well change its address.
constexpr std::size_t kMaxFromAddresses = 16;

}  // namespace

bool Senders::wants(FieldRef field) {
  using enum FieldKind;
  return field.kind == mail_from || field.kind == from || field.kind == auth_dmarc ||
         field.kind == auth_spf_domain || field.kind == from_verified ||
         field.kind == auth_dmarc_policy || (field.kind == raw_header && field.name == "from");
}

void Senders::note(FieldRef field, std::string_view value) {
  if (field.kind == FieldKind::mail_from) {
    mail_from_ = comparable_name(FieldType::address, value);
  } else if (field.kind == FieldKind::from) {
    if (from_.size() < kMaxFromAddresses)
      from_.push_back(comparable_name(FieldType::address, value));
  } else if (field.kind == FieldKind::auth_dmarc) {
    failed_dmarc_ |= value == kFail;
    lacks_dmarc_ |= value == kTempError;
  } else if (field.kind == FieldKind::auth_dmarc_policy) {
    has_strict_policy_ |= value != kDmarcPolicies.front();
  } else if (field.kind == FieldKind::from_verified) {
    is_from_verified_ = true;
  } else if (field.kind == FieldKind::auth_spf_domain) {
    passed_spf_ |=
        value.empty() || comparable_name(FieldType::domain, value) == domain_of(mail_from_);
  } else if (wants(field)) {
    ++from_headers_;
  }
}

std::vector<std::string_view> Senders::claimed() const {
  std::vector<std::string_view> addresses(from_.begin(), from_.end());
  addresses.emplace_back(mail_from_);
  return addresses;
}

std::vector<std::string_view> Senders::believed(bool only_verified) const {
  std::vector<std::string_view> addresses;
  // A forger can cause the temperror, by naming a subdomain whose DNS is broken.
  const bool needs_proof = only_verified || (lacks_dmarc_ && has_strict_policy_);
  const bool believes_from = !failed_dmarc_ && (is_from_verified_ || !needs_proof);
  if (from_headers_ == 1 && from_.size() == 1 && believes_from) addresses.emplace_back(from_[0]);
  if (passed_spf_) addresses.emplace_back(mail_from_);
  return addresses;
}

}  // namespace riddle
