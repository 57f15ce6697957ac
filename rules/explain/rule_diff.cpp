#include "rules/explain/rule_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/strings.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

std::string shown(const std::optional<double>& number) {
  return number ? fmt::format("{}", *number) : "";
}

Entries entries_of(const Rule& rule) {
  Entries entries{{"then", rule.label},
                  {"action", std::string(rule.action.kind ? to_string(*rule.action.kind) : "")}};
  for (const auto& [key, value, summary] : kActionArguments)
    entries.emplace_back(key, rule.action.*value);
  entries.insert(entries.end(), {{"points", shown(rule.points)},
                                 {"expires", rule.expires ? rule.expires->day : ""},
                                 {"shadow", rule.shadow ? "true" : "false"},
                                 {"weight", shown(rule.weight)},
                                 {"accuracy", shown(rule.accuracy)},
                                 {"description", printable(rule.description)}});
  return entries;
}

Entries entries_of(std::span<const RuleSet> sets, std::span<const std::string> left_out) {
  std::array<std::vector<std::string>, 5> values;
  for (const RuleSet& set : sets) {
    if (std::ranges::count(left_out, set.path) != 0) continue;
    std::vector<std::string> bias;
    for (const auto& [label, votes] : set.bias) bias.push_back(fmt::format("{}: {}", label, votes));
    values[0].emplace_back(kModeNames[static_cast<std::size_t>(set.mode)]);
    values[1].push_back(set.default_label);
    values[2].emplace_back(kWeightingNames[static_cast<std::size_t>(set.weighting)]);
    values[3].push_back(join(bias, ", "));
    values[4].push_back(set.normalize_to ? std::to_string(*set.normalize_to) : "");
  }
  return {{"mode", join(values[0], "; ")},
          {"default", join(values[1], "; ")},
          {"weights", join(values[2], "; ")},
          {"bias", join(values[3], "; ")},
          {"normalize_to", join(values[4], "; ")}};
}

std::vector<Change> changes_between(const Entries& before, const Entries& after) {
  std::vector<Change> changes;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i] != after[i])
      changes.push_back({before[i].first, before[i].second, after[i].second});
  }
  return changes;
}

std::vector<Change> changes_between(const Rule& before, const Rule& after) {
  std::vector<Change> changes = changes_between(entries_of(before), entries_of(after));
  if (before.when != after.when) {
    Change when{"when", to_sentence(before.when), to_sentence(after.when)};
    if (when.before == when.after) when.after += " (with other entries)";
    changes.insert(changes.begin(), std::move(when));
  }
  return changes;
}

struct Placed {
  const Rule* rule;
  std::size_t position;
  bool in_list;
};

std::vector<Placed> all_rules(std::span<const RuleSet> sets) {
  std::vector<Placed> rules;
  for (const RuleSet& set : sets) {
    for (const Rule& rule : set.rules) {
      rules.push_back({&rule, rules.size() + 1, set.mode == Mode::first_match && !rule.points});
    }
  }
  return rules;
}

// The files by which `more` is longer: those that have least in common with `fewer`.
std::vector<std::string> extra_files(std::span<const RuleSet> more,
                                     std::span<const RuleSet> fewer) {
  // The first rules of all are no change of files.
  if (more.size() <= fewer.size() || fewer.empty()) return {};
  std::set<std::string_view> ids;
  for (const Placed& one : all_rules(fewer)) ids.insert(one.rule->id);
  const auto likeness = [&](const RuleSet* set) {
    const auto is_known = [&](const Rule& rule) { return ids.contains(rule.id); };
    return std::tuple(std::ranges::count(fewer, set->path, &RuleSet::path),
                      std::ranges::count_if(set->rules, is_known),
                      std::ranges::count(fewer, set->default_label, &RuleSet::default_label));
  };
  std::vector<const RuleSet*> sets;
  for (const RuleSet& set : more) sets.push_back(&set);
  std::ranges::stable_sort(sets, {}, likeness);
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < more.size() - fewer.size(); ++i) paths.push_back(sets[i]->path);
  return paths;
}

// The longest rising subsequence: the most rules that can be said to have stayed in place.
std::set<std::size_t> unmoved(const std::vector<std::size_t>& positions) {
  std::vector<std::size_t> ends;
  std::map<std::size_t, std::size_t> previous;
  for (const std::size_t position : positions) {
    const auto slot = std::ranges::lower_bound(ends, position);
    previous[position] = slot == ends.begin() ? 0 : *(slot - 1);
    if (slot == ends.end()) {
      ends.push_back(position);
    } else {
      *slot = position;
    }
  }
  std::set<std::size_t> kept;
  for (std::size_t at = ends.empty() ? 0 : ends.back(); at != 0; at = previous[at]) kept.insert(at);
  return kept;
}

}  // namespace

RuleDiff diff_rules(std::span<const RuleSet> before, std::span<const RuleSet> after) {
  RuleDiff diff{extra_files(after, before), extra_files(before, after)};
  diff.settings =
      changes_between(entries_of(before, diff.files_removed), entries_of(after, diff.files_added));
  const std::vector<Placed> old_rules = all_rules(before);
  std::multimap<std::string_view, Placed> unpaired;
  for (const Placed& old : old_rules) unpaired.emplace(old.rule->id, old);

  std::vector<std::pair<Placed, Placed>> pairs;
  std::vector<std::size_t> old_positions;
  for (const Placed& now : all_rules(after)) {
    const auto [old, end] = unpaired.equal_range(now.rule->id);
    if (old == end) {
      diff.added.push_back(now.rule);
      continue;
    }
    pairs.emplace_back(old->second, now);
    if (now.in_list) old_positions.push_back(old->second.position);
    unpaired.erase(old);
  }
  std::set<const Rule*> gone;
  for (const auto& [id, old] : unpaired) gone.insert(old.rule);
  for (const Placed& old : old_rules) {
    if (gone.contains(old.rule)) diff.removed.push_back(old.rule);
  }

  const std::set<std::size_t> in_place = unmoved(old_positions);
  for (const auto& [old, now] : pairs) {
    std::vector<Change> changes = changes_between(*old.rule, *now.rule);
    if (now.in_list && !in_place.contains(old.position)) {
      changes.push_back({"position", std::to_string(old.position), std::to_string(now.position)});
    }
    if (!changes.empty()) diff.changed.push_back({now.rule, std::move(changes)});
  }
  return diff;
}

std::vector<std::string> file_changes(const RuleDiff& diff) {
  std::vector<std::string> lines;
  for (const auto& [word, paths] :
       {std::pair{"added", &diff.files_added}, {"removed", &diff.files_removed}}) {
    for (const std::string& path : *paths)
      lines.push_back(fmt::format("The file {} was {}.", printable(path), word));
  }
  return lines;
}

}  // namespace riddle
