#include "rules/file/rule_cache.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <filesystem>
#include <sstream>

#include "base/cache.h"
#include "base/clock.h"

namespace riddle {

// cereal finds these by their name. Each binds all members, so a new one cannot be forgotten.

void serialize(auto& archive, Location& location) {
  auto& [line, column] = location;
  archive(line, column);
}

void serialize(auto& archive, Field& field) {
  auto& [kind, name] = field;
  archive(kind, name);
}

void serialize(auto& archive, Condition& condition) {
  auto& [field, op, typed, no_list, bound, at_least, where] = condition;
  archive(field, op, typed, bound, at_least, where);
}

void serialize(auto& archive, Expression& expression) {
  auto& [kind, condition, children, needed, rule, where] = expression;
  archive(kind, where);
  kind == Expression::Kind::condition ? archive(condition) : archive(children, needed, rule);
}

void serialize(auto& archive, RuleExample& example) {
  auto& [matches, values, where] = example;
  archive(matches, values, where);
}

void serialize(auto& archive, Expiry& expiry) {
  auto& [day, end_in_this_time_zone] = expiry;
  archive(day);
}

void serialize(auto& archive, ActionSetting& action) {
  auto& [kind, reply, redirect_to] = action;
  archive(kind, reply, redirect_to);
}

void serialize(auto& archive, Rule& rule) {
  auto& [id, description, when, label, points, action, shadow, expires, weight, accuracy, coverage,
         covered, correct, examples, where] = rule;
  archive(id, description, when, label, points, action, shadow, expires, weight, accuracy, coverage,
          covered, correct, examples, where);
}

void serialize(auto& archive, RuleSet& set) {
  auto& [path_as_named, is_learned, mode, default_label, weighting, bias, normalize_to, rules] =
      set;
  archive(is_learned, mode, default_label, weighting, bias, normalize_to, rules);
}

namespace {

// By path, so that nothing is left of a file's earlier content.
CacheEntry entry_of_rules(const std::string& path, std::string_view checksum) {
  std::error_code ignored;
  return CacheEntry::of_this_program("rules " + std::filesystem::absolute(path, ignored).native(),
                                     checksum);
}

}  // namespace

std::optional<RuleSet> cached_rules(const std::string& path, std::string_view checksum) {
  const CacheEntry entry = entry_of_rules(path, checksum);
  std::optional<std::string> bytes = entry.read();
  if (!bytes) {
    entry.remove();
    return std::nullopt;
  }
  std::istringstream stream(std::move(*bytes));
  RuleSet set{.path = path};
  cereal::BinaryInputArchive{stream}(set);
  for (Rule& rule : set.rules) {
    if (rule.expires) rule.expires->end_of_day = end_of_day(rule.expires->day).value_or(0);
  }
  return set;
}

void cache_rules(const RuleSet& set, std::string_view checksum) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(set);
  entry_of_rules(set.path, checksum).write(stream.view());
}

}  // namespace riddle
