// One check that asked DNS, as logs, the journal and `explain` tell of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace riddle {

/// So that the header that names them fits on a line.
constexpr std::size_t kMaxDnsLists = 32;
constexpr std::size_t kMaxListName = 28;

/// In `check` for a DNS list, and its results other than temperror.
constexpr const char* kListCheck = "list";
constexpr const char* kIsListed = "listed";
constexpr const char* kIsNotListed = "not-listed";

struct DnsCheck {
  /// `spf`, `dkim`, `dmarc` or `list`.
  std::string check;
  /// The domain, or the name of the list. It may be empty.
  std::string subject;
  std::string result;
  /// For people, and perhaps empty.
  std::string detail;
  /// How long its answers took; 0 if all came from the cache.
  std::int64_t milliseconds = 0;
};

/// `SPF of example.org`, `List bad-hosts`.
std::string title_of(const DnsCheck& check);
/// `fail (the policy is reject), 12 ms`.
std::string outcome_of(const DnsCheck& check);

}  // namespace riddle
