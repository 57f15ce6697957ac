// Block and allow lists in the DNS (RFC 5782): what is asked of one, and what its answers mean.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/dns_settings.h"
#include "daemon/dns/question.h"

namespace riddle {

/// The labels that go before a zone, for a value of the field. For a host there are those of its
/// registered domain too. None for a private address or name.
std::vector<std::string> list_keys(FieldKind field, std::string_view value);

inline Question list_question(const DnsList& list, const std::string& key) {
  return {key + "." + list.zone, RecordType::a};
}

struct ListReply {
  /// `listed`, `not-listed` or `temperror`.
  std::string result;
  /// The address that hit, the error code, or the failure.
  std::string detail;
};

ListReply read_list_answer(const DnsList& list, const Answer& answer);

}  // namespace riddle
