#include "store/console/rule_texts.h"

#include <algorithm>

#include "base/files.h"
#include "base/strings.h"
#include "base/yaml/yaml.h"

namespace riddle {
namespace {

bool is_remark(std::string_view line) { return trim(line).empty() || trim(line).starts_with('#'); }
bool starts_item(std::string_view line) { return line == "-" || line.starts_with("- "); }
std::size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

std::string_view without_remark(std::string_view line) {
  return trim(line.substr(0, line.find('#')));
}
bool starts_rule(std::string_view line) {
  return starts_item(trim(line)) || trim(line).starts_with("id:");
}

void refuse_setting_of_file(std::string_view line) {
  line = without_remark(line);
  if (!line.empty() && !line.starts_with("version:") && line != "mode: first-match")
    fail("{} is for a whole file, and cannot be set here; remove that line", in_quotes(line));
}

// The console may be able to read files that its admins may not, and errors quote a list's lines.
void refuse_list_files(const YamlNode& node, Diagnostics& diagnostics) {
  for (const YamlNode* item : node.items) refuse_list_files(*item, diagnostics);
  for (const auto& [key, value] : node.entries) {
    if (key->text == "file") {
      diagnostics.error("", key->where,
                        "a rule of the console cannot name a file; write the values here");
    }
    refuse_list_files(*value, diagnostics);
  }
}

void refuse_other_keys(std::span<const std::string_view> lines, Diagnostics& diagnostics) {
  for (std::uint32_t i = 0; i < lines.size(); ++i) {
    if (is_remark(lines[i]) || starts_item(lines[i]) || is_blank(lines[i].front())) continue;
    diagnostics.error("", {i + 1, 1},
                      "this is part of no rule; indent it, or remove it. Keys of a whole file, "
                      "such as mode and default, cannot be set here");
  }
}

}  // namespace

std::string as_rule_list(std::string_view typed) {
  take_prefix(typed, "\ufeff");
  if (utf8_prefix(typed) < typed.size() || contains(typed, std::string_view("\0", 1)))
    fail("this is not UTF-8 text");
  std::vector<std::string_view> lines;
  for (std::string_view line : split(typed, '\n')) {
    line = line.substr(0, line.find_last_not_of('\r') + 1);
    if (contains(line, "\r")) fail("a line ends in a bare carriage return");
    if (without_remark(line) == "rules:" && std::ranges::none_of(lines, starts_rule)) {
      std::ranges::for_each(lines, refuse_setting_of_file);
      lines.clear();
    } else if (!line.starts_with("```") && line != "---" &&
               (!lines.empty() || !trim(line).empty())) {
      lines.push_back(line);
    }
  }
  while (!lines.empty() && trim(lines.back()).empty()) lines.pop_back();
  const auto first = std::ranges::find_if_not(lines, is_remark);
  if (first == lines.end()) return {};
  const std::size_t margin = indent_of(*first);
  const bool lacks_dash = !starts_item(first->substr(margin));
  const auto end = std::find_if_not(lines.rbegin(), lines.rend(), is_remark).base();
  // Comments before the first rule and after the last must stay with those among other rules.
  std::string list;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const std::string_view text =
        line < first ? trim(*line) : line->substr(std::min(margin, indent_of(*line)));
    if (line >= first && !text.empty() && (lacks_dash || (line >= end && text.starts_with('#'))))
      list += line == first ? "- " : "  ";
    list.append(text).append("\n");
  }
  return list;
}

std::vector<RuleText> split_rules(const std::string& list) {
  if (list.empty()) return {};
  const std::vector<std::string_view> lines = split(list, '\n');
  Diagnostics diagnostics;
  refuse_other_keys(lines, diagnostics);
  diagnostics.throw_if_errors();
  const YamlDocument document(list, "", diagnostics);
  if (document.root() != nullptr) refuse_list_files(*document.root(), diagnostics);
  diagnostics.throw_if_errors();

  std::vector<RuleText> rules;
  std::string remarks;
  for (const std::string_view line : std::span(lines).first(lines.size() - 1)) {
    remarks.append(line).append("\n");
    if (starts_item(line)) rules.emplace_back();
    if (!is_remark(line) || !remarks.starts_with('#'))
      rules.back().text += std::exchange(remarks, {});
  }
  const std::vector<const YamlNode*>& items = document.root()->items;
  if (items.size() != rules.size()) fail("indent each line of a rule but its first");
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (const YamlNode* id = items[i]->find("id")) rules[i].id = id->text;
  }
  return rules;
}

std::vector<RuleText> read_rule_texts(const ConsolePaths& paths) {
  if (is_missing(paths.rules())) return {};
  const std::string text = read_text_file(paths.rules(), kMaxYamlMegabytes);
  if (text == rule_file_of({})) return {};
  try {
    return split_rules(as_rule_list(text));
  } catch (const Error& error) {
    fail_at(paths.rules(), "it was changed by hand, and the console cannot edit it now: {}",
            error.faults().front().cause);
  }
}

std::string read_rule_text(const ConsolePaths& paths, const std::string& id) {
  for (const RuleText& rule : read_rule_texts(paths)) {
    if (rule.id == id) return rule.text;
  }
  return {};
}

std::string rule_file_of(std::span<const RuleText> rules) {
  std::string text(kConsoleRulesHeading);
  for (const RuleText& rule : rules) text += rule.text;
  return rules.empty() ? text + "  []\n" : text;
}

}  // namespace riddle
