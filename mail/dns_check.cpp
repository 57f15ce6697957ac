#include "mail/dns_check.h"

#include <fmt/core.h>

namespace riddle {

std::string title_of(const DnsCheck& check) {
  if (check.check == kListCheck) return "List " + check.subject;
  std::string title = check.check;
  for (char& letter : title) letter = static_cast<char>(letter - 'a' + 'A');
  return check.subject.empty() ? title : title + " of " + check.subject;
}

std::string outcome_of(const DnsCheck& check) {
  return fmt::format("{}{}, {} ms", check.result,
                     check.detail.empty() ? "" : " (" + check.detail + ")", check.milliseconds);
}

}  // namespace riddle
