// The syntax of an SPF record (RFC 7208, 4.6 to 7): its terms, and the macros in them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/net/network.h"

namespace riddle {

/// Points into the record's text, as does an SpfRecord.
struct SpfDirective {
  enum class Mechanism : std::uint8_t { all, include, a, mx, ptr, ip4, ip6, exists };

  /// What a match gives.
  const char* result;
  Mechanism mechanism;
  /// With its macros. Empty for the record's own domain.
  std::string_view domain;
  /// For ip4 and ip6.
  Network network;
  /// For a and mx.
  unsigned ip4_prefix = 32;
  unsigned ip6_prefix = 128;
};

struct SpfRecord {
  std::vector<SpfDirective> directives;
  /// Empty if there is none.
  std::string_view redirect;
};

bool is_spf_record(std::string_view text);

/// Nothing if any term is malformed, or the record is too long.
std::optional<SpfRecord> parse_spf_record(std::string_view text);

/// The name to look up, for a domain in a record that was parsed. `value_of` takes a macro's
/// letter, in lower case.
std::string expand_spf_domain(std::string_view domain,
                              const std::function<std::string(char)>& value_of);

}  // namespace riddle
