#include "config/retrain_settings.h"

#include <algorithm>

#include "base/strings.h"
#include "base/yaml/yaml_reader.h"

namespace riddle {
namespace {

constexpr double kMaxDays = 36'500;

class RetrainLoader {
 public:
  RetrainLoader(const YamlReader& reader, const YamlNode& section)
      : reader_(reader), section_(section) {}

  RetrainSettings load() {
    const YamlNode* output =
        reader_.require(section_, "output", "\"output: /var/lib/riddle/learned.yaml\"");
    retrain_.output = reader_.file(output, "output");
    load_mailboxes(section_.find_filled("mailboxes"));
    load_window();
    load_recipe();
    load_vetoes();
    retrain_.keep = reader_.count(section_.find("keep"), "keep", 2, 1000).value_or(retrain_.keep);
    return retrain_;
  }

 private:
  void load_mailboxes(const YamlNode* node) {
    if (!reader_.is_map(node, "mailboxes")) return;
    for (const auto& [key, paths] : node->entries) {
      const std::string label = reader_.name(key, "a label").value_or("");
      for (const YamlNode* item : reader_.items(paths, key->text)) {
        const bool at_home = item->text.starts_with('~');
        retrain_.mailboxes.emplace_back(label,
                                        at_home ? item->text : reader_.file(item, "a mailbox"));
      }
    }
    retrain_.subfolders =
        reader_.boolean(section_.find("subfolders"), "subfolders").value_or(false);
  }

  std::optional<double> number(std::string_view key, double least, double most) const {
    return reader_.number(section_.find(key), key, least, most);
  }

  void load_window() {
    retrain_.min_age_days = number("min_age_days", 0, kMaxDays).value_or(retrain_.min_age_days);
    retrain_.max_age_days = number("max_age_days", 0, kMaxDays);
    if (retrain_.max_age_days && *retrain_.max_age_days <= retrain_.min_age_days) {
      reader_.error(*section_.find("max_age_days"),
                    "max_age_days must be more than min_age_days, which is {}",
                    retrain_.min_age_days);
    }
    retrain_.max_messages =
        reader_.count(section_.find("max_messages"), "max_messages", 10, 10'000'000)
            .value_or(retrain_.max_messages);
    retrain_.correction_weight =
        number("correction_weight", 1, 100).value_or(retrain_.correction_weight);
  }

  void load_recipe() {
    retrain_.algorithm = reader_.text(section_.find("algorithm"), "algorithm").value_or("");
    if (const YamlNode* options = section_.find_filled("options");
        reader_.is_map(options, "options")) {
      for (const auto& [key, value] : options->entries) {
        std::string name = key->text;
        std::ranges::replace(name, '_', '-');
        retrain_.options[name] = reader_.text(value, key->text).value_or("");
      }
    }
    if (const auto budget = reader_.text(section_.find("max_false_positives"), "the budget")) {
      retrain_.options["max-false-positives"] = *budget;
    }
  }

  std::vector<std::string> texts(std::string_view key) const {
    std::vector<std::string> found;
    for (const YamlNode* item : reader_.items(section_.find_filled(key), key)) {
      found.push_back(reader_.text(item, key).value_or(""));
    }
    return found;
  }

  void load_vetoes() {
    retrain_.pinned_rules = texts("pinned_rules");
    retrain_.veto_rules = texts("veto_rules");
    retrain_.veto_words = texts("veto_words");
    retrain_.ignore_fields = texts("ignore_fields");
    retrain_.own_domains = texts("own_domains");
    retrain_.allow_headers = texts("allow_headers");
    for (const std::string& id : retrain_.pinned_rules) {
      if (std::ranges::count(retrain_.veto_rules, id) == 0) continue;
      reader_.error(*section_.find("pinned_rules"), "{} is both pinned and vetoed", in_quotes(id));
    }
  }

  const YamlReader& reader_;
  const YamlNode& section_;
  RetrainSettings retrain_;
};

}  // namespace

RetrainSettings read_retrain_settings(const YamlReader& reader, const YamlNode* node) {
  if (!reader.is_map(node, "retrain", kRetrainKeys)) return {};
  return RetrainLoader(reader, *node).load();
}

}  // namespace riddle
