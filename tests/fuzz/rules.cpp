#include "base/strings.h"
#include "rules/check/lint.h"
#include "rules/file/rule_loader.h"
#include "rules/file/rule_writer.h"
#include "rules/match/classify.h"
#include "tests/fuzz/fuzz.h"

namespace riddle {

void fuzz(std::string_view input) {
  // As read_text_file leaves it.
  std::string text(input.substr(0, std::min(utf8_prefix(input), input.find('\0'))));
  std::erase(text, '\r');
  // Without a slash or an escape, a list file can only be sought in a folder that does not exist.
  if (contains(text, "file") && text.find_first_of("/\\") != std::string::npos) return;
  const std::string path = "/nonexistent/rules.yaml";

  LoadReport report;
  const RuleSet set = parse_rules(text, path, report);
  if (report.diagnostics.errors() > 0) return;
  require(parse_rules(to_yaml(set), path) == set, "written rules load as they were");
  lint_rules({&set, 1}, report.diagnostics);
  try {
    const Matcher matcher({set});
    scan_message(matcher, "From: j@a.example\nSubject: " + text, {}).final_verdict();
  } catch (const Error& refusal) {
    require(refusal.faults().front().path == path, "a refused pattern or reference has a place");
  }
}

}  // namespace riddle
