#include "learner/retrain/plan.h"

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

// On the command line a switch has no value.
std::map<std::string, std::string> as_typed(std::map<std::string, std::string> options) {
  for (const ParameterInfo& parameter : parameter_table()) {
    const auto option = options.find(std::string(parameter.name));
    if (option == options.end() || !parameter.value.empty()) continue;
    const std::string value = lower(option->second);
    if (value != "true" && value != "false") fail("{} must be true or false", parameter.name);
    if (value == "false") options.erase(option);
  }
  return options;
}

Plan make_plan(const RetrainSettings& settings) {
  LabelledMail mail;
  for (const auto& [label, path] : settings.mailboxes) mail.add(label, {});
  if (mail.labels.size() < 2) {
    fail("it needs mail of two labels; add \"mailboxes: {{ham: [PATH], spam: [PATH]}}\"");
  }
  const Algorithm& algorithm =
      settings.algorithm.empty() ? algorithms().front() : find_algorithm(settings.algorithm);
  Plan plan{{algorithm, configure(algorithm, as_typed(settings.options), mail.labels)},
            {.vetoed_words = settings.veto_words,
             .vetoed_rules = settings.veto_rules,
             .own_domains = settings.own_domains}};
  for (const std::string& name : settings.ignore_fields) plan.exclusions.ignore(name);
  for (const std::string& name : settings.allow_headers) {
    plan.exclusions.allowed_headers.push_back(lower(name));
  }
  return plan;
}

}  // namespace

Plan plan_of(const RetrainSettings& settings) {
  try {
    return make_plan(settings);
  } catch (const Error& error) {
    fail("retrain: {}", error.what());
  }
}

}  // namespace riddle
