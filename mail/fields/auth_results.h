// The fields from auth.spf to from.verified: from results, and from the headers that hold them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mail/field.h"
#include "mail/options.h"

namespace riddle {

bool wants_auth_fields(const FieldSink& sink);

/// Whether the two share their organisational domain (RFC 7489, 3.1). Both are in ASCII.
bool are_aligned(const std::string& domain, const std::string& from_domain);

/// For the results of one server. `from_domain` is that of FromDomain.
void emit_auth_results(std::span<const AuthResult> results,
                       const std::optional<std::string>& from_domain, FieldSink& sink);

/// Gathers the results of trusted servers from the headers of one message. For a method that riddle
/// checked, its own count alone.
class TrustedResults {
 public:
  explicit TrustedResults(const ParserOptions& options) : options_(options) {}

  /// `value` is unfolded.
  void add(std::string_view value);
  /// As that of MessageParser.
  void take_as_arriving(const AuthMethods& checked) {
    left_out_ = checked;
    is_arriving_ = true;
  }
  void emit(const std::optional<std::string>& from_domain, FieldSink& sink);

 private:
  const ParserOptions& options_;
  std::vector<AuthResult> own_;
  std::vector<AuthResult> of_others_;
  AuthMethods left_out_;
  bool is_arriving_ = false;
};

}  // namespace riddle
