#include "rules/import/spamassassin/cf_rules.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "rules/import/source_file.h"
#include "rules/import/spamassassin/network_rules.h"
#include "rules/points.h"

namespace riddle {
namespace {

constexpr auto kRuleKeywords = std::to_array<std::string_view>(
    {"header", "mimeheader", "body", "rawbody", "full", "uri", "meta"});

std::optional<EvalCall> eval_call_in(std::string_view text) {
  if (!take_prefix(text, "eval:")) return std::nullopt;
  const std::size_t open = std::min(text.find('('), text.size());
  EvalCall call{with_new_names(std::string(trim(text.substr(0, open))))};
  text.remove_prefix(open);
  while (!text.empty()) {
    const bool is_quoted = is_one_of(text.front(), "'\"");
    const std::size_t end = std::min(
        is_quoted ? text.find(text.front(), 1) : text.find_first_of("(), \t"), text.size());
    if (is_quoted || end > 0)
      call.arguments.emplace_back(text.substr(0, end).substr(is_quoted ? 1 : 0));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return call;
}

// `1.5`, four of them, or `(1.5)` to add to what it had.
void read_scores(std::string_view text, CfRule& rule) {
  const bool is_relative = contains(text, "(");
  const std::vector<std::string_view> words = words_between(text, " \t()");
  if (words.size() != 1 && words.size() != 4) fail("it must have one score, or four");
  if (is_relative && !rule.scores) fail("it adds to a score that these files have not set before");
  std::array<double, 4> scores =
      is_relative ? rule.scores.value_or(std::array<double, 4>{}) : std::array<double, 4>{};
  for (std::size_t set = 0; set < scores.size(); ++set) {
    const std::string_view word = words[set % words.size()];
    const std::optional<double> score = parse_number(word.substr(word.starts_with('+') ? 1 : 0));
    scores[set] = from_millionths(to_millionths(
        scores[set] + std::clamp(score.value_or(0), -2 * kMaxPoints, 2 * kMaxPoints)));
    if (!score || std::abs(scores[set]) > kMaxPoints) fail("{} is not a score", in_quotes(word));
  }
  rule.scores = scores;
}

}  // namespace

bool CfRule::has_flag(std::string_view flag) const { return std::ranges::count(flags, flag) != 0; }

std::optional<std::size_t> CfRule::most_hits() const {
  if (!has_flag("multiple")) return 1;
  for (const std::string_view flag : flags) {
    const double most = flag.starts_with("maxhits=") ? parse_number(flag.substr(8)).value_or(0) : 0;
    if (most >= 1 && most < kMaxAtLeast) return static_cast<std::size_t>(most);
  }
  return std::nullopt;
}

bool CfRules::take(const CfLine& line) {
  const std::string& keyword = line.keyword;
  const bool defines = std::ranges::count(kRuleKeywords, keyword) != 0;
  if (!defines && keyword != "score" && keyword != "describe" && keyword != "tflags") return false;
  std::string_view value = line.value;
  const std::string name(take_first_word(value));
  const auto is_in_name = [](char c) { return is_alnum(c) || c == '_'; };
  if (name.empty() || is_digit(name.front()) || !std::ranges::all_of(name, is_in_name))
    fail("{} is not the name of a rule", in_quotes(name));
  CfRule& rule = rules_[name];
  if (defines) {
    rule.definition = {line.place, keyword, std::string(value)};
    rule.position = ++lines_;
    rule.call = eval_call_in(value);
    return true;
  }
  if (keyword == "score") read_scores(value, rule);
  if (keyword == "describe") rule.description = as_text(value);
  if (keyword == "tflags") {
    const std::vector<std::string_view> flags = words_between(value, " \t");
    rule.flags.assign(flags.begin(), flags.end());
  }
  rule.mentions.push_back(line);
  return true;
}

void CfRules::note_list(const std::string& keyword, const SourcePlace& place) {
  for (const ListRule& rule : list_rules()) {
    if (std::ranges::count(split(rule.keywords, ' '), keyword) != 0)
      list_starts_.try_emplace(rule.name, place, ++lines_);
  }
}

void CfRules::finish() {
  add_list_rules();
  find_network_rules();
}

void CfRules::find_network_rules() {
  std::multimap<std::string_view, std::string> users;
  std::vector<std::string> found;
  for (const auto& [name, rule] : rules_) {
    const bool verifies = rule.call && (contains(rule.call->function, "_spf_") ||
                                        contains(rule.call->function, "_dkim_"));
    if (rule.has_flag("net") || verifies || (rule.call && NetworkRules::knows(*rule.call)))
      found.push_back(name);
    if (rule.definition.keyword != "meta") continue;
    for (const std::string_view part : words_between(rule.definition.value, " \t()!&|+-*/<>="))
      users.emplace(part, name);
  }
  while (!found.empty()) {
    const auto [name, is_new] = network_rules_.insert(found.back());
    found.pop_back();
    if (!is_new) continue;
    for (auto [user, end] = users.equal_range(*name); user != end; ++user)
      found.push_back(user->second);
  }
}

void CfRules::add_list_rules() {
  for (const ListRule& usual : list_rules()) {
    const auto start = list_starts_.find(usual.name);
    const auto tests_it = [&](const auto& entry) {
      return entry.second.call && entry.second.call->function == usual.function;
    };
    if (start == list_starts_.end() || std::ranges::any_of(rules_, tests_it)) continue;
    CfRule& rule = rules_[std::string(usual.name)];
    if (rule.is_defined()) continue;
    // The files may have scored it by its old name.
    std::erase_if(rules_, [&](const auto& entry) {
      const auto& [name, old] = entry;
      const bool is_old =
          name != usual.name && with_new_names(name) == usual.name && !old.is_defined();
      if (is_old && !rule.scores) rule.scores = old.scores;
      return is_old;
    });
    rule.definition = {start->second.first, "header"};
    rule.position = start->second.second;
    rule.call = {std::string(usual.function)};
    if (!rule.scores) rule.scores = {usual.score, usual.score, usual.score, usual.score};
    if (rule.description.empty()) rule.description = usual.description;
  }
}

std::vector<std::string> CfRules::in_order() const {
  std::vector<std::string> names;
  for (const auto& [name, rule] : rules_) {
    if (rule.is_defined()) names.push_back(name);
  }
  std::ranges::sort(names, {}, [&](const std::string& name) { return rules_.at(name).position; });
  return names;
}

}  // namespace riddle
