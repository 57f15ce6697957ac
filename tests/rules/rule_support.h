// What the tests of rules share.
#pragma once

#include "rules/file/rule_loader.h"
#include "rules/match/classify.h"
#include "tests/support.h"

namespace riddle {

/// `body` is all that follows the version.
inline RuleSet rules_from(const std::string& body, const std::string& path = "test.yaml") {
  return parse_rules("version: 1\n" + body, path);
}

/// A file with a spam rule for each of `whens`, named r1, r2 and so on.
inline RuleSet rules_when(const Strings& whens, const std::string& path = "test.yaml") {
  std::string yaml = "rules:\n";
  for (std::size_t i = 0; i < whens.size(); ++i) {
    yaml += "  - {id: r" + std::to_string(i + 1) + ", then: spam, when: [" + whens[i] + "]}\n";
  }
  return rules_from(yaml, path);
}

inline Verdict verdict_on(const Matcher& matcher, std::string_view message,
                          const Envelope& envelope = {}) {
  return scan_message(matcher, message, {.envelope = envelope}).final_verdict();
}

inline bool triggers(const std::string& when, std::string_view message,
                     const Envelope& envelope = {}) {
  const Matcher matcher({rules_when({when})});
  return verdict_on(matcher, message, envelope).label == kSpam;
}

inline std::string with_body(const std::string& body) { return "To: a@b\n\n" + body + "\n"; }

}  // namespace riddle
