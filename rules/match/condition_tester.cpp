#include "rules/match/condition_tester.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/text/words.h"
#include "rules/operand.h"
#include "rules/wildcard.h"

namespace riddle {

ConditionTester::ConditionTester(const Condition& condition)
    : condition_(condition), operands_(comparable_operands(condition)) {
  const FieldType type = info(condition.field.kind).type;
  std::vector<Pattern> patterns;
  for (const std::string& operand : operands_) {
    if (type == FieldType::bytes) {
      on_bytes_.emplace_back(regex_on_bytes(condition.op, operand), RegexInput::bytes);
    } else if (condition.op == Operator::has) {
      const std::vector<std::string> words = words_of(operand);
      if (!words.empty()) by_start_[words.front()].push_back(words);
      if (words.empty()) substrings_.push_back(operand);
    } else if (condition.op == Operator::contains) {
      substrings_.push_back(operand);
    } else if (takes_regex(condition.op)) {
      patterns.push_back({0, operand, true});
    } else if (takes_wildcards(condition) && has_wildcard(operand)) {
      wildcards_.push_back(operand);
    } else if (const auto network = type == FieldType::ip ? parse_network(operand) : std::nullopt) {
      networks_.push_back(*network);
    } else {
      by_start_[operand] = {};
    }
  }
  if (!patterns.empty()) regexes_.emplace(patterns, regex_input_of(condition), false);
}

bool ConditionTester::holds(std::string_view value) const {
  return regexes_ ? regexes_->first_match(value).has_value() : find(value).has_value();
}

std::optional<Span> ConditionTester::find(std::string_view value) const {
  for (const BacktrackingRegex& regex : on_bytes_) {
    if (const auto found = regex.search(value); found.matches > 0) return found.first;
  }
  for (const std::string& operand : substrings_) {
    const std::size_t begin = value.find(operand);
    if (begin != std::string_view::npos) return Span{begin, begin + operand.size()};
  }
  if (condition_.op == Operator::contains) return std::nullopt;
  if (condition_.op == Operator::has) return find_phrase(value);
  if (takes_regex(condition_.op)) return find_regex(value);
  return holds_for_whole(value) ? std::optional(Span{0, value.size()}) : std::nullopt;
}

bool ConditionTester::holds_for_whole(std::string_view value) const {
  if (condition_.op == Operator::exists) return true;
  if (compares_numbers(condition_.op)) {
    return compare(parse_number(value).value_or(0), condition_.op, condition_.bound);
  }
  if (condition_.op == Operator::under) {
    bool found = false;
    for_each_parent_domain(
        value, [&](std::string_view name) { found |= by_start_.find(name) != nullptr; });
    return found;
  }
  if (const auto address = networks_.empty() ? std::nullopt : parse_network(value)) {
    return std::ranges::any_of(networks_,
                               [&](const Network& net) { return net.includes(*address); });
  }
  return by_start_.find(value) != nullptr ||
         std::ranges::any_of(wildcards_, [&](const std::string& pattern) {
           return fits_wildcards(pattern, value);
         });
}

std::optional<Span> ConditionTester::find_phrase(std::string_view value) const {
  std::vector<std::string_view> all;
  WordSplitter().feed(value, true, [&](Words batch) {
    for (const Word& word : batch) all.push_back(word.text());
  });
  const std::span words(all);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto* begun = by_start_.find(words[i]);
    if (begun == nullptr) continue;
    for (const std::vector<std::string>& phrase : *begun) {
      const auto here = words.subspan(i, std::min(phrase.size(), words.size() - i));
      if (!std::ranges::equal(phrase, here)) continue;
      return Span{static_cast<std::size_t>(here.front().begin() - value.begin()),
                  static_cast<std::size_t>(here.back().end() - value.begin())};
    }
  }
  return std::nullopt;
}

// Hyperscan tells only where a match ends. The shortest text before that point which still
// matches stands for the match.
std::optional<Span> ConditionTester::find_regex(std::string_view value) const {
  constexpr std::size_t kMaxTried = 256;
  const auto match = regexes_ ? regexes_->first_match(value) : std::nullopt;
  if (!match) return std::nullopt;
  const std::size_t end = match->end;
  if (match->begin) return Span{*match->begin, end};
  std::size_t begin = end;
  while (begin > 0) {
    --begin;
    if (begin > 0 && is_utf8_tail(value[begin])) continue;
    if (end - begin > kMaxTried || holds(value.substr(begin, end - begin))) break;
  }
  return Span{begin, end};
}

}  // namespace riddle
