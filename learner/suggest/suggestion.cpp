#include "learner/suggest/suggestion.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "base/strings.h"
#include "learner/corpus/extraction.h"
#include "learner/features/rule_id.h"
#include "learner/suggest/wave_search.h"
#include "rules/check/examples.h"
#include "rules/file/rule_loader.h"
#include "rules/file/rule_writer.h"
#include "rules/match/classify.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxWaves = 5;
const Field kInReplyTo{FieldKind::header, "in-reply-to"};

Expression all_of(const std::vector<Condition>& conditions) {
  Expression all;
  for (const Condition& condition : conditions) all.children.push_back(expression_of(condition));
  return all.children.size() == 1 ? all.children.front() : all;
}

RuleExample example_of(std::span<const std::vector<Condition>> parts, bool matches) {
  std::map<Field, std::vector<std::string>> texts;
  for (const std::vector<Condition>& part : parts) {
    for (const Condition& condition : part)
      texts[condition.field].push_back(condition.typed.front());
  }
  RuleExample example{matches};
  for (const auto& [field, own] : texts) {
    if (field.kind == FieldKind::body_shown || field.kind == FieldKind::subject_shown) {
      example.values.emplace_back(field, join(own, " ... "));
    } else {
      for (const std::string& text : own) example.values.emplace_back(field, text);
    }
  }
  return example;
}

class Suggester {
 public:
  Suggester(std::span<const Mailbox> ham, const SuggestOptions& options)
      : ham_(ham), options_(options), reading_{options.parser} {}

  Suggestion suggest(std::span<const Mailbox> spam) {
    read_samples(spam);
    const Clues clues = shared_clues(fields_);
    const HamWithClues ham = find_in_ham(clues);
    RuleSet rules;
    SampleSet left = (SampleSet{1} << samples_.size()) - 1;
    for (std::optional<WaveRule> wave;
         rules.rules.size() < kMaxWaves && (wave = search_wave(clues, ham, left));) {
      rules.rules.push_back(rule_for(*wave));
      left &= ~wave->samples;
    }
    if (2 * static_cast<std::size_t>(std::popcount(left)) >= samples_.size()) {
      result_.why_none = why_none();
    } else {
      back_test(rules);
    }
    return std::move(result_);
  }

 private:
  void read_samples(std::span<const Mailbox> spam) {
    std::set<std::uint64_t> identities;
    result_.readings.push_back(
        read_mailboxes(spam, 1, [&](const StoredMessage& message) -> Delivery {
          if (!identities.insert(extract(message.bytes, options_.parser, {}).identity).second)
            return nullptr;
          if (identities.size() > kMaxSamples)
            fail("there are more than {} samples; name a few of one wave, or use `riddle learn`",
                 kMaxSamples);
          fields_.push_back(read_fields(message.bytes, reading_));
          samples_.emplace_back(message.source, message.bytes);
          return nullptr;
        }));
    result_.samples = samples_.size();
    if (samples_.size() < 2)
      fail("one message does not show what stays the same in a wave; name three or four");
  }

  // `visit` is called in order, with the rules that trigger.
  ReadReport scan_ham(
      const Matcher& matcher,
      const std::function<void(const std::string&, std::span<const RuleId>)>& visit) const {
    return read_mailboxes(ham_, options_.threads, [&](const StoredMessage& message) -> Delivery {
      if (!options_.is_ham(message.source)) return nullptr;
      return [&, triggered = scan_message(matcher, message.bytes, reading_).triggered()] {
        visit(message.source, triggered);
      };
    });
  }

  HamWithClues find_in_ham(const Clues& clues) {
    RuleSet each;
    for (const Clue& clue : clues.all) {
      each.rules.push_back({.id = std::to_string(each.rules.size()),
                            .when = {.children = {expression_of(clue.condition)}},
                            .label = std::string(kSpam)});
    }
    HamWithClues ham{.with_clue = std::vector<std::vector<std::uint32_t>>(clues.all.size())};
    std::size_t most = clues.all.size() / 2;
    result_.readings.push_back(
        scan_ham(Matcher({each}), [&](const std::string& source, std::span<const RuleId> found) {
          for (const RuleId clue : found)
            ham.with_clue[clue].push_back(static_cast<std::uint32_t>(ham.messages));
          ++ham.messages;
          if (found.size() <= most) return;
          most = found.size();
          closest_ham_ = source;
        }));
    result_.ham = ham.messages;
    if (ham.messages == 0) fail("there is no ham to try rules on");
    return ham;
  }

  Rule rule_for(const WaveRule& wave) const {
    Rule rule{.label = std::string(kSpam), .expires = options_.expires};
    for (const std::vector<Condition>& part : wave.parts)
      rule.when.children.push_back(all_of(part));
    rule.id = "wave-" + learned_id(rule).substr(kSpam.size() + 1);
    if (wave.needed < wave.parts.size()) {
      rule.when.kind = Expression::Kind::at_least;
      rule.when.needed = wave.needed;
      rule.when = {.children = {std::move(rule.when)}};
    }
    // Users quote such mail when they ask about it.
    const auto is_reply = [](const FieldValues& sample) { return !sample.of(kInReplyTo).empty(); };
    if (std::ranges::none_of(fields_, is_reply))
      rule.when.children.push_back(
          negation_of(expression_of({.field = kInReplyTo, .op = Operator::exists})));
    rule.description = fmt::format("What {} share, and none of {} ham has",
                                   count_of(std::popcount(wave.samples), "sample"), result_.ham);
    const std::span parts(wave.parts);
    rule.examples = {example_of(parts.first(wave.needed), true), example_of(parts.first(1), false)};
    return rule;
  }

  std::string why_none() const {
    if (closest_ham_.empty())
      return "the samples share too little text that the ham does not have; are they of one wave?";
    return fmt::format(
        "most of what the samples share is also in ham, such as {}; if that is spam, move it",
        closest_ham_);
  }

  void back_test(const RuleSet& rules) {
    const std::string yaml =
        "# Suggested by riddle from samples of a wave. Read it, and change it as you like.\n" +
        to_yaml(rules);
    const Matcher matcher({parse_rules(yaml, "the suggested rules")});
    Diagnostics diagnostics;
    run_examples(matcher, options_.parser, diagnostics);
    diagnostics.throw_if_errors();
    scan_ham(matcher, [&](const std::string& source, std::span<const RuleId> triggered) {
      if (!triggered.empty())
        result_.why_none = fmt::format("the best rule also covers the ham {}", source);
    });
    if (!result_.why_none.empty()) return;
    for (const auto& [source, bytes] : samples_) {
      if (scan_message(matcher, bytes, reading_).triggered().empty())
        result_.samples_missed.push_back(source);
    }
    result_.yaml = yaml;
    result_.rules = matcher.sets().front();
  }

  std::span<const Mailbox> ham_;
  const SuggestOptions& options_;
  Reading reading_;
  /// Each source with its bytes. The two run side by side.
  std::vector<std::pair<std::string, std::string>> samples_;
  std::vector<FieldValues> fields_;
  /// Empty unless one has most of the clues.
  std::string closest_ham_;
  Suggestion result_;
};

}  // namespace

Suggestion suggest_rules(std::span<const Mailbox> spam, std::span<const Mailbox> ham,
                         const SuggestOptions& options) {
  return Suggester(ham, options).suggest(spam);
}

}  // namespace riddle
