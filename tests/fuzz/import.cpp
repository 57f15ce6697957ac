#include "base/files.h"
#include "base/strings.h"
#include "rules/file/rule_loader.h"
#include "rules/file/rule_writer.h"
#include "rules/import/postfix/postfix.h"
#include "rules/import/spamassassin/spamassassin.h"
#include "rules/match/classify.h"
#include "tests/fuzz/fuzz.h"

namespace riddle {
namespace {

void require_sound(const Imported& imported, std::string_view input) {
  LoadReport report;
  const RuleSet set = parse_rules(to_yaml(imported.set), "", report);
  require(report.diagnostics.errors() == 0, "an imported file loads");
  require(set.rules == imported.set.rules, "imported rules load as they were");
  // Compiling is slow, so only one input in eight goes on.
  if (hash_of(input) % 8 != 0) {
    const std::vector<FileOrder> orders{{0}};
    resolve_references({&set, 1}, orders);
    return;
  }
  const Matcher matcher({set});
  scan_message(matcher, "From: j@a.example\nSubject: a\n\n" + std::string(input), {})
      .final_verdict();
}

}  // namespace

void fuzz(std::string_view input) {
  // No other file may be read.
  if (contains(input, {"\0", 1}) || contains(lower(input), "include")) return;
  const Descriptor file = memory_file(input);
  const std::string path = fmt::format("/proc/self/fd/{}", file.get());
  require_sound(import_spamassassin({&path, 1}, 0), input);
  for (const char* type : {"pcre:", "regexp:"}) {
    const std::string table = type + path;
    require_sound(import_postfix({&table, 1}, PostfixChecks::header), input);
  }
}

}  // namespace riddle
