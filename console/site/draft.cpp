#include "console/site/draft.h"

#include <algorithm>

#include "base/strings.h"
#include "config/check/list_lint.h"
#include "config/site/site_rules.h"
#include "console/site/compile_limits.h"
#include "rules/check/examples.h"
#include "rules/check/idle_rules.h"
#include "rules/check/lint.h"

namespace riddle::web {
namespace {

constexpr std::size_t kMaxDraftBytes = 64 << 10;
constexpr std::size_t kMaxRuleFileBytes = 1 << 20;

std::uint32_t lines_in(std::string_view text) {
  return static_cast<std::uint32_t>(std::ranges::count(text, '\n'));
}

void refuse_id_of_another_file(const Snapshot& site, const std::string& id) {
  for (const RuleSet& set : site.sets) {
    if (std::ranges::count(set.rules, id, &Rule::id) != 0 &&
        !is_consoles_file(site.settings, set.path))
      fail("{} has a rule {} already; choose another id", set.path, in_quotes(id));
  }
}

void diagnose(const Snapshot& site, const std::string& path, const std::string& text,
              LoadReport& report) {
  Diagnostics& diagnostics = report.diagnostics;
  RuleSet own = parse_rules(text, path, report);
  for (const Fault& fault : site.faults) {
    if (fault.path != path) diagnostics.error(Error(fault));
  }
  if (diagnostics.errors() > 0) return;
  lint_rules({&own, 1}, diagnostics);
  std::vector<RuleSet> sets = with_rule_file(site.settings, site.sets_in_use(), std::move(own));
  try {
    const Matcher matcher = compile_site_rules(site.settings, std::move(sets));
    Diagnostics of_all;
    run_examples(matcher, site.settings.parser, of_all);
    for (const Diagnostic& one : of_all.sorted()) {
      if (one.path == path && one.is_error) diagnostics.error(Error(one));
    }
    warn_of_idle_rules(matcher, diagnostics);
    warn_of_unknown_lists(site.settings, matcher, diagnostics);
  } catch (const Error& refusal) {
    diagnostics.error(refusal);
  }
}

}  // namespace

void take_steps(std::span<ChangeStep> steps, std::vector<RuleText>& rules) {
  for (ChangeStep& step : steps) {
    if (!step.before.empty()) {
      const auto old =
          std::ranges::find(rules, as_rule_list(step.before),
                            [](const RuleText& rule) { return as_rule_list(rule.text); });
      if (old == rules.end())
        fail<EditConflict>("the rule {} has been changed or removed since", step.target);
      step.place = old - rules.begin();
      rules.erase(old);
    }
    if (step.after.empty()) continue;
    const RuleText added = split_rules(as_rule_list(step.after)).front();
    if (!added.id.empty() && std::ranges::count(rules, added.id, &RuleText::id) != 0)
      fail("there is a rule {} already; choose another id", in_quotes(added.id));
    step.place = std::min(step.place, rules.size());
    rules.insert(rules.begin() + static_cast<std::ptrdiff_t>(step.place), {added.id, step.after});
  }
}

std::vector<Diagnostic> check_rules(const Snapshot& site, std::span<const RuleText> rules,
                                    std::size_t first, std::size_t count) {
  const std::vector<std::string> files = all_rule_files(site.settings);
  const std::string path = *std::ranges::find_if(
      files, [&](const std::string& file) { return is_consoles_file(site.settings, file); });
  const std::string text = rule_file_of(rules);
  if (text.size() > kMaxRuleFileBytes)
    fail("the console's rules may have {} MB; move some to a file", kMaxRuleFileBytes >> 20);
  LoadReport report;
  within_compile_limits([&] { diagnose(site, path, text, report); });

  std::vector<std::uint32_t> lines_before{lines_in(kConsoleRulesHeading)};
  for (const RuleText& rule : rules)
    lines_before.push_back(lines_before.back() + lines_in(rule.text));
  std::vector<Diagnostic> findings;
  for (Diagnostic& one : report.diagnostics.sorted()) {
    const std::uint32_t line = one.where.line;
    if (one.path == path && line > lines_before[first] && line <= lines_before[first + count]) {
      one.path.clear();
      one.where.line -= lines_before[first];
    }
    const auto after = std::ranges::lower_bound(lines_before, line);
    if (one.path == path && one.is_error && after != lines_before.begin() &&
        after != lines_before.end()) {
      const std::string& id = rules[after - lines_before.begin() - 1].id;
      one = {{"", {}, fmt::format("the rule {} would not load: {}", id, one.cause)}};
    }
    // Such as that an earlier file's default leaves no mail for this one.
    if (one.path == path && line <= lines_before.front() && !one.is_error) {
      one.path.clear();
      one.where = {};
    }
    if (one.path.empty() || one.is_error) findings.push_back(std::move(one));
  }
  return findings;
}

bool Draft::has_errors() const { return std::ranges::any_of(findings, &Diagnostic::is_error); }

Draft make_draft(const Snapshot& site, const std::string& base, const std::string& typed) {
  Draft draft{typed};
  try {
    if (typed.size() > kMaxDraftBytes) fail("a draft may have {} KB", kMaxDraftBytes >> 10);
    draft.text = as_rule_list(typed);
    const std::vector<RuleText> written = split_rules(draft.text);
    if (written.empty()) fail("there is no rule here yet");
    std::vector<RuleText> rules = read_rule_texts(ConsolePaths(site.settings.state));
    for (const RuleText& rule : written) {
      refuse_id_of_another_file(site, rule.id);
      ChangeStep step{rule.id, draft.steps.empty() ? as_rule_list(base) : "", rule.text,
                      draft.steps.empty() ? 0 : draft.steps.back().place + 1};
      take_steps({&step, 1}, rules);
      draft.steps.push_back(step);
      draft.ids.push_back(rule.id);
    }
    draft.file = rule_file_of(rules);
    draft.findings = check_rules(site, rules, draft.steps.front().place, written.size());
  } catch (const EditConflict&) {
    throw;
  } catch (const Error& error) {
    for (const Fault& fault : error.faults()) draft.findings.push_back({fault});
  }
  return draft;
}

}  // namespace riddle::web
