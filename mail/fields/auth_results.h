// The Authentication-Results header (RFC 8601).
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mail/field.h"

namespace riddle {

/// Emits the fields from auth.spf to auth.dmarc, from the headers of one message that name a
/// trusted server. The milter in front keeps a forged header that it cannot parse, so nothing is
/// forgiven.
class AuthResults {
 public:
  AuthResults(std::span<const std::string> trusted_ids, FieldSink& sink)
      : trusted_ids_(trusted_ids), sink_(sink) {}

  /// `value` is unfolded.
  void add(std::string_view value);
  /// `from_domain` is nothing unless one From header has addresses of just that domain.
  void finish(const std::optional<std::string>& from_domain);

 private:
  struct Dmarc {
    std::string result;
    std::string domain;
  };

  bool is_trusted(std::string_view id) const;

  std::span<const std::string> trusted_ids_;
  FieldSink& sink_;
  /// These wait for the end of the headers, where From is known.
  std::vector<Dmarc> dmarc_;
};

}  // namespace riddle
