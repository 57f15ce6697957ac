#include "cli/options/learn_options.h"

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

std::vector<Counts> cost_matrix(const std::vector<std::string>& entries,
                                std::span<const std::string> labels) {
  if (entries.empty()) return {};
  std::vector<Counts> costs = equal_costs(labels.size());
  const auto index_of = [&](std::string_view label) {
    const auto found = std::ranges::find(labels, label);
    if (found != labels.end()) return found - labels.begin();
    fail("--cost: there is no label {}; the labels are: {}", in_quotes(label), join(labels, ", "));
  };
  for (const std::string& entry : entries) {
    const auto sides = split(entry, '=');
    const auto names = split(sides.front(), ':');
    const double cost = sides.size() == 2 ? parse_number(sides.back()).value_or(0) : 0;
    if (names.size() != 2 || names[0] == names[1] || cost < 0.001 || cost > 1000) {
      fail("--cost: {} is not like ham:spam=10, with a cost from 0.001 to 1000", in_quotes(entry));
    }
    costs[index_of(names[0])][index_of(names[1])] = cost;
  }
  return costs;
}

}  // namespace

void LearnOptions::declare(Arguments& arguments) {
  arguments.heading("How to learn");
  std::string choices = "The first is the default:";
  for (const Algorithm& algorithm : algorithms())
    choices += fmt::format("\n  {:<9} {}", algorithm.name, algorithm.summary);
  arguments.add({"-a,--algorithm", "NAME", choices}, false,
                [this](const std::string& name) { algorithm_ = &find_algorithm(name); });
  arguments.count({"--seed", "N", "The same mail and seed give the same file (1)"}, 0, SIZE_MAX,
                  seed_);
  arguments.list(
      {"--cost", "TRUE:GIVEN=N", "What a mistake costs, as in ham:spam=10; may be repeated"},
      costs_);
  for (const ParameterInfo& parameter : parameter_table()) {
    const std::string name(parameter.name);
    arguments.add(
        {"--" + name, std::string(parameter.value),
         fmt::format("{}\n  for: {}", parameter.help, join(algorithms_taking(parameter), " "))},
        false, [this, name](const std::string& value) { chosen_[name] = value; });
  }
  declare_exclusions(arguments);
}

void LearnOptions::declare_exclusions(Arguments& arguments) {
  arguments.heading("What to learn from (each may be repeated)");
  arguments.add({"--ignore-field", "NAME", "Use no rule on this field, or on those under it"}, true,
                [this](const std::string& name) { exclusions_.ignore(name); });
  arguments.list({"--veto-word", "WORD", "Use no rule with this word or phrase"},
                 exclusions_.vetoed_words);
  arguments.list({"--veto-rule", "ID", "Leave out the rule with this id"},
                 exclusions_.vetoed_rules);
  arguments.list(
      {"--own-domain", "DOMAIN", "Take this for one of the site's own, which are no evidence"},
      exclusions_.own_domains);
  arguments.add(
      {"--allow-header", "NAME", "Learn from this header, though it may be a leak"}, true,
      [this](const std::string& name) { exclusions_.allowed_headers.push_back(lower(name)); });
}

TrainingSetup LearnOptions::setup(std::span<const std::string> labels, unsigned threads) const {
  return setup_for(algorithm_ == nullptr ? algorithms().front() : *algorithm_, chosen_, labels,
                   threads);
}

std::vector<TrainingSetup> LearnOptions::all_setups(std::span<const std::string> labels,
                                                    unsigned threads) const {
  if (algorithm_ != nullptr)
    throw UsageError("--compare tries every algorithm; leave out --algorithm");
  std::vector<TrainingSetup> setups;
  for (const Algorithm& algorithm : algorithms()) {
    std::map<std::string, std::string> taken = chosen_;
    for (const ParameterInfo& parameter : parameter_table()) {
      if (!algorithm.takes(parameter)) taken.erase(std::string(parameter.name));
    }
    if (algorithm.has_smooth_scores) taken.erase("mode");
    setups.push_back(setup_for(algorithm, taken, labels, threads));
  }
  return setups;
}

TrainingSetup LearnOptions::setup_for(const Algorithm& algorithm,
                                      const std::map<std::string, std::string>& chosen,
                                      std::span<const std::string> labels, unsigned threads) const {
  try {
    TrainingSetup setup{algorithm, configure(algorithm, chosen, labels),
                        cost_matrix(costs_, labels)};
    setup.parameters.seed = seed_;
    setup.parameters.threads = threads;
    return setup;
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

std::string LearnOptions::command_line(const TrainingSetup& setup) const {
  std::string line = fmt::format("--algorithm {} --seed {}", setup.algorithm.name, seed_);
  for (const auto& [name, value] : chosen_)
    line += fmt::format(" --{}{}{}", name, value.empty() ? "" : " ", value);
  for (const std::string& cost : costs_) line += " --cost " + cost;
  return printable(line);
}

}  // namespace riddle
