#include "rules/file/rule_loader.h"

#include <algorithm>
#include <limits>

#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/interruption.h"
#include "base/strings.h"
#include "rules/file/condition_loader.h"
#include "rules/file/rule_cache.h"
#include "rules/points.h"

namespace riddle {
namespace {

constexpr std::size_t kBytesWorthCaching = 16 << 10;

class RuleLoader {
 public:
  RuleLoader(const std::string& path, LoadReport& report)
      : reader_(path, report.diagnostics), conditions_(reader_, report.files) {}

  RuleSet load(const YamlNode* root) {
    RuleSet set{.path = reader_.path()};
    if (!reader_.is_map(root, "a rule file", kRuleSetKeys)) return set;
    reader_.check_version(reader_.require(*root, "version", kVersionHint));
    const auto mode = reader_.choice<Mode>(root->find("mode"), "mode", kModeNames);
    set.mode = mode.value_or(Mode::first_match);
    set.default_label = reader_.name(root->find("default"), "a label").value_or("");
    load_vote(*root, set);
    for (const char* key : {"weights", "bias", "normalize_to"}) {
      const bool is_list = mode == Mode::first_match || root->find("mode") == nullptr;
      if (const YamlNode* node = root->find(key); node != nullptr && is_list) {
        reader_.error(*node, "\"{}\" counts only in a vote; add \"mode: vote\", or remove it", key);
      }
    }

    const YamlNode* rules = reader_.require(*root, "rules", "\"rules:\" and a list of them");
    if (rules != nullptr && rules->kind == YamlNode::Kind::map) {
      reader_.error(*rules, "\"rules\" must be a list; start each rule with \"- id:\"");
      return set;
    }
    for (const YamlNode* item : reader_.items(rules, "\"rules\"")) {
      if (reader_.is_map(item, "a rule", rule_keys())) set.rules.push_back(load_rule(*item));
    }
    return set;
  }

 private:
  void load_vote(const YamlNode& root, RuleSet& set) const {
    set.weighting = reader_.choice<Weighting>(root.find("weights"), "weighting", kWeightingNames)
                        .value_or(Weighting::weight);
    set.normalize_to = reader_.count(root.find("normalize_to"), "normalize_to", 1, kMaxNormalizeTo);
    const YamlNode* bias = root.find("bias");
    if (!reader_.is_map(bias, "bias")) return;
    for (const auto& [key, value] : bias->entries) {
      const auto label = reader_.name(key, "a label");
      const auto head_start = reader_.number(value, "a bias", -kMaxVote, kMaxVote);
      if (label && head_start) set.bias[*label] = *head_start;
    }
  }

  Rule load_rule(const YamlNode& map) {
    constexpr std::size_t kMaxCount = std::numeric_limits<std::uint32_t>::max();
    Rule rule{.where = map.where};
    rule.id = load_id(map);
    rule.description = reader_.text(map.find_filled("description"), "description").value_or("");
    if (const YamlNode* when = reader_.require(map, "when", "\"when:\" and its conditions")) {
      rule.when = conditions_.load(*when);
    }
    load_consequence(map, rule);
    rule.expires = load_expiry(map.find("expires"));
    rule.action = read_action_setting(reader_, map);
    rule.shadow = reader_.boolean(map.find("shadow"), "shadow").value_or(false);
    rule.weight = reader_.number(map.find("weight"), "weight", 0, kMaxVote);
    rule.accuracy = reader_.number(map.find("accuracy"), "accuracy", 0, 1);
    rule.coverage = reader_.number(map.find("coverage"), "coverage", 0, 1);
    rule.covered = reader_.count(map.find("covered"), "covered", 0, kMaxCount);
    rule.correct = reader_.count(map.find("correct"), "correct", 0, kMaxCount);
    rule.examples = load_examples(map.find_filled("examples"));
    return rule;
  }

  void load_consequence(const YamlNode& map, Rule& rule) const {
    const YamlNode* points = map.find("points");
    if (points == nullptr) {
      const YamlNode* then =
          reader_.require(map, "then", "a label, as in \"then: spam\", or \"points: 1.5\"");
      rule.label = reader_.name(then, "a label").value_or("");
      return;
    }
    rule.points = reader_.number(points, "points", -kMaxPoints, kMaxPoints);
    for (const char* key : {"then", "action", "reply", "weight"}) {
      if (const YamlNode* node = map.find(key)) {
        reader_.error(*node, "a rule with points decides nothing; remove \"{}\", or \"points\"",
                      key);
      }
    }
  }

  std::optional<Expiry> load_expiry(const YamlNode* node) const {
    const std::optional<std::string> day = reader_.text(node, "expires");
    if (!day) return std::nullopt;
    if (const auto end = end_of_day(*day)) return Expiry{*day, *end};
    reader_.error(*node, "{} is not a day; write year, month and day, as in 2027-01-31",
                  in_quotes(*day));
    return std::nullopt;
  }

  std::string load_id(const YamlNode& map) {
    const YamlNode* node = reader_.require(map, "id", "a name, as in \"id: webmail-phish\"");
    const auto id = reader_.name(node, "a rule id");
    if (!id) return {};
    if (const auto [first, added] = id_lines_.emplace(*id, node->where.line); !added) {
      reader_.error(*node, "duplicate rule id \"{}\", first on line {}; rename one", *id,
                    first->second);
    }
    return *id;
  }

  std::vector<RuleExample> load_examples(const YamlNode* node) const {
    constexpr auto kKeys = std::to_array<std::string_view>({"match", "no_match"});
    std::vector<RuleExample> examples;
    if (!reader_.is_map(node, "examples", kKeys)) return examples;
    for (const std::string_view key : kKeys) {
      for (const YamlNode* item : reader_.items(node->find(key), key)) {
        if (!reader_.is_map(item, "an example, as in {body: some text},")) continue;
        examples.push_back({key == "match", load_values(*item), item->where});
      }
    }
    return examples;
  }

  std::vector<std::pair<Field, std::string>> load_values(const YamlNode& example) const {
    std::vector<std::pair<Field, std::string>> values;
    for (const auto& [key, given] : example.entries) {
      if (given->kind == YamlNode::Kind::empty) {
        reader_.error(*key, "{} has no value; quote text that has a comma", in_quotes(key->text));
        continue;
      }
      const std::optional<Field> field = conditions_.load_field(*key);
      if (!field) continue;
      for (const YamlNode* item : reader_.items(given, key->text)) {
        const auto text = reader_.text(item, key->text);
        if (text && info(field->kind).type == FieldType::number && !parse_quantity(*text)) {
          reader_.error(*item, "{} must be a number, not {}", key->text, in_quotes(*text));
        }
        values.emplace_back(*field, text.value_or(""));
      }
    }
    return values;
  }

  YamlReader reader_;
  ConditionLoader conditions_;
  StringMap<std::uint32_t> id_lines_;
};

}  // namespace

const std::vector<std::string_view>& rule_keys() {
  static const auto kKeys = [] {
    std::vector<std::string_view> keys{"id", "description", "when", "then", "points", "action"};
    for (const ActionArgument& argument : kActionArguments) keys.push_back(argument.key);
    keys.insert(keys.end(), {"shadow", "expires", "weight", "accuracy", "coverage", "covered",
                             "correct", "examples"});
    return keys;
  }();
  return kKeys;
}

RuleSet parse_rules(const std::string& text, const std::string& path, LoadReport& report) {
  if (text.starts_with(kLearnedFileOpening) && !contains(text, kLearnedFileClosing)) {
    const auto last_line = static_cast<std::uint32_t>(std::ranges::count(text, '\n') + 1);
    report.diagnostics.error(path, {last_line, 1},
                             fmt::format("the file is cut short; if you cut it on purpose, end it "
                                         "with the line \"{}\"",
                                         kLearnedFileClosing));
    return {.path = path};
  }
  const YamlDocument document(text, path, report.diagnostics);
  RuleSet set = RuleLoader(path, report).load(document.root());
  set.is_learned = text.starts_with(kLearnedFileOpening);
  return set;
}

RuleSet load_rules(const std::string& path, LoadReport& report) {
  Interruptible::check();
  report.files.push_back(path);
  try {
    const std::string text = read_text_file(path, kMaxYamlMegabytes);
    const std::string checksum = report.checksums[path] = checksum_of(text);
    if (std::optional<RuleSet> set = cached_rules(path, checksum)) return std::move(*set);
    const auto errors_and_lists = [&] { return report.diagnostics.errors() + report.files.size(); };
    const std::size_t before = errors_and_lists();
    RuleSet set = parse_rules(text, path, report);
    if (errors_and_lists() == before && text.size() >= kBytesWorthCaching)
      cache_rules(set, checksum);
    return set;
  } catch (const Error& error) {
    report.diagnostics.error(error);
    return {.path = path};
  }
}

RuleSet parse_rules(const std::string& text, const std::string& path) {
  LoadReport report;
  RuleSet set = parse_rules(text, path, report);
  report.diagnostics.throw_if_errors();
  return set;
}

std::vector<RuleSet> load_rules(std::span<const std::string> paths) {
  LoadReport report;
  std::vector<RuleSet> sets;
  for (const std::string& path : paths) sets.push_back(load_rules(path, report));
  report.diagnostics.throw_if_errors();
  return sets;
}

}  // namespace riddle
