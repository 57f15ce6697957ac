#include "rules/import/spamassassin/cf_settings.h"

#include <algorithm>
#include <cmath>

#include "base/net/network.h"
#include "base/strings.h"
#include "mail/dns_check.h"
#include "rules/file/rule_writer.h"
#include "rules/import/source_file.h"
#include "rules/points.h"

namespace riddle {
namespace {

std::string yaml_list(const std::vector<std::string>& texts) {
  std::vector<std::string> scalars(texts.size());
  std::ranges::transform(texts, scalars.begin(), yaml_scalar);
  return "[" + join(scalars, ", ") + "]";
}

std::string prefix_meant(std::string_view value) {
  std::string prefix(value);
  for (const std::string_view tag : {"_SCORE_", "_SCORE(0)_", "_SCORE(00)_", "_HITS_"}) {
    for (std::size_t at = prefix.find(tag); at != std::string::npos; at = prefix.find(tag))
      prefix.replace(at, tag.size(), "{points}");
  }
  const auto is_tag_start = [](char sign, char letter) { return sign == '_' && is_upper(letter); };
  if (!is_ascii(prefix) || std::ranges::adjacent_find(prefix, is_tag_start) != prefix.end())
    fail("a subject prefix is ASCII, with no tag but the score; write one under \"actions\"");
  return prefix;
}

}  // namespace

std::string block_meant(const std::string& text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const std::string address = text.substr(0, slash);
  const std::size_t numbers = words_between(address, ".").size();
  if (contains(text, ":") || numbers == 0 || numbers >= 4) return text;
  std::string block = address.ends_with('.') ? address.substr(0, slash - 1) : address;
  for (std::size_t i = numbers; i < 4; ++i) block += ".0";
  return block + (slash < text.size() ? text.substr(slash) : fmt::format("/{}", 8 * numbers));
}

bool CfSettings::take(const CfLine& line) {
  const std::string& keyword = line.keyword;
  std::string_view value = line.value;
  if (keyword == "required_score" || keyword == "required_hits") {
    const std::optional<double> score = parse_number(value);
    if (!score || std::abs(*score) > kMaxPoints) fail("{} is not a score", in_quotes(value));
    required_score_ = score;
  } else if (keyword == "rewrite_header") {
    if (lower(take_first_word(value)) != "subject") fail("riddle rewrites only the subject");
    subject_prefix_ = prefix_meant(value);
  } else if (keyword == "trusted_networks" || keyword == "internal_networks") {
    add_networks(value);
  } else if (keyword == "clear_trusted_networks") {
    own_networks_.clear();
  } else {
    // With 0, SpamAssassin too only adds headers.
    return keyword == "report_safe" && value == "0";
  }
  return true;
}

void CfSettings::add_networks(std::string_view value) {
  std::vector<std::string> refused;
  while (!value.empty()) {
    const std::string word(take_first_word(value));
    const std::string block = block_meant(word);
    if (!parse_network(block)) {
      refused.push_back(in_quotes(word));
    } else if (std::ranges::count(own_networks_, block) == 0) {
      own_networks_.push_back(block);
    }
  }
  if (!refused.empty())
    fail("own_networks takes addresses and blocks, with no exceptions, so not {}",
         join(refused, ", "));
}

std::string CfSettings::add_dns_list(const std::string& rule, const ImportedDnsList& list) {
  for (const auto& [name, known] : dns_lists_) {
    if (known == list) return name;
  }
  if (dns_lists_.size() == kMaxDnsLists)
    fail("it is past the limit of {} DNS lists; give those that you can spare the score 0",
         kMaxDnsLists);
  std::string name = lower(rule.substr(std::min(rule.find_first_not_of('_'), rule.size() - 1)));
  const auto has_name = [&](const auto& known) { return known.first == name; };
  if (name.size() > kMaxListName || std::ranges::any_of(dns_lists_, has_name))
    name = fmt::format("{}-{}", name.substr(0, kMaxListName - 3), dns_lists_.size() + 1);
  return dns_lists_.emplace_back(name, list).first;
}

std::string CfSettings::to_yaml() const {
  std::string yaml = "spam_headers: true\n";
  if (required_score_) yaml += fmt::format("thresholds: {{spam: {}}}\n", *required_score_);
  if (!subject_prefix_.empty())
    yaml += fmt::format("actions:\n  spam: {{subject_prefix: {}}}\n", yaml_scalar(subject_prefix_));
  if (!own_networks_.empty()) yaml += "own_networks: " + yaml_list(own_networks_) + "\n";
  std::vector<std::string> checks;
  for (const FieldKind result : verified_) checks.emplace_back(info(result).name.substr(5));
  if (!checks.empty()) yaml += "verify: " + yaml_list(checks) + "\n";
  if (!dns_lists_.empty()) yaml += "dns_lists:\n";
  for (const auto& [name, list] : dns_lists_) {
    yaml += fmt::format("  - {{name: {}, zone: {}, of: {}{}}}\n", yaml_scalar(name),
                        yaml_scalar(list.zone), info(list.of).name,
                        list.answers.empty() ? "" : ", answers: " + yaml_list(list.answers));
  }
  return yaml;
}

}  // namespace riddle
