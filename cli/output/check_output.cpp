#include "cli/output/check_output.h"

#include "base/strings.h"

namespace riddle {

std::string checks_text(std::span<const DnsCheck> checks) {
  std::string text;
  for (const DnsCheck& one : checks)
    text += printable(fmt::format("  {}: {}", title_of(one), outcome_of(one))) + "\n";
  return text;
}

Json checks_json(std::span<const DnsCheck> checks) {
  Json all = Json::array();
  for (const auto& [check, subject, result, detail, milliseconds] : checks) {
    all.push_back({{"check", check},
                   {"subject", subject},
                   {"result", result},
                   {"detail", detail},
                   {"ms", milliseconds}});
  }
  return all;
}

}  // namespace riddle
