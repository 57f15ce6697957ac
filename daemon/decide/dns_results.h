// What DNS has said of a message so far, and the fields and headers that come of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/decide/response.h"
#include "mail/dns_check.h"
#include "mail/field.h"
#include "mail/options.h"

namespace riddle {

struct DnsResults {
  /// One that has no answer, or none yet, is a temperror.
  std::vector<AuthResult> auth;
  /// As for `emit_auth_results`.
  std::optional<std::string> from_domain;
  /// The names of the lists that hit, and of the others that a missing answer could make hit.
  std::vector<std::string> listed;
  std::vector<std::string> perhaps_listed;
  /// Until the end of the message, only those that are done.
  std::vector<DnsCheck> checks;

  /// `dkim, bad-hosts`; empty if no answer is missing.
  std::string names_unanswered() const;
};

/// Emits the values that no further answer could change. From is verified only `at_end`.
void emit_certain(const DnsResults& results, bool at_end, FieldSink& sink);
/// Emits each value that there is or, with any missing answers, could be.
void emit_possible(const DnsResults& results, FieldSink& sink);
/// Emits the values if each check that lacks an answer had passed.
void emit_as_if_passed(DnsResults results, FieldSink& sink);
/// Emits the values for a message that goes without its missing answers.
void emit_final(const DnsResults& results, FieldSink& sink);

/// The headers from which stored mail gets those same values.
std::vector<Edit> result_headers(const DnsResults& results, const ParserOptions& options);
/// The same, as the start of a message.
std::string result_header_lines(const DnsResults& results, const ParserOptions& options);

}  // namespace riddle
