// What SPF, DKIM or DMARC says of a message.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace riddle {

enum class AuthMethod : std::uint8_t { spf, dkim, dmarc };
constexpr auto kAuthMethodNames = std::to_array<std::string_view>({"spf", "dkim", "dmarc"});
using AuthMethods = std::set<AuthMethod>;

constexpr std::string_view to_string(AuthMethod method) {
  return kAuthMethodNames[static_cast<std::size_t>(method)];
}

/// The results of RFC 8601, 2.7.
constexpr const char* kPass = "pass";
constexpr const char* kFail = "fail";
constexpr const char* kSoftFail = "softfail";
constexpr const char* kNeutral = "neutral";
constexpr const char* kNoResult = "none";
constexpr const char* kPolicy = "policy";
constexpr const char* kTempError = "temperror";
constexpr const char* kPermError = "permerror";

/// What a DMARC record asks for, from the mildest.
constexpr auto kDmarcPolicies = std::to_array<std::string_view>({"none", "quarantine", "reject"});

struct AuthResult {
  AuthMethod method = AuthMethod::spf;
  std::string result;
  /// In ASCII: that of the envelope sender, of the signature, or of From.
  std::string domain;
  /// SPF checks the HELO name in place of a sender, as for a bounce.
  bool is_for_helo = false;
  /// For DMARC.
  std::string policy;

  bool operator==(const AuthResult&) const = default;
};

}  // namespace riddle
