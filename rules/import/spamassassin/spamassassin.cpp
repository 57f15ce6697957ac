#include "rules/import/spamassassin/spamassassin.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "rules/import/logic.h"
#include "rules/import/spamassassin/cf_rules.h"
#include "rules/import/spamassassin/meta.h"
#include "rules/import/spamassassin/network_rules.h"
#include "rules/import/spamassassin/pattern_rules.h"
#include "rules/match/references.h"

namespace riddle {
namespace {

// Each hit that scores becomes a rule.
constexpr std::size_t kMaxScoredHits = 20;
// An id has 64 characters, and those rules add a number to it.
constexpr std::size_t kMaxNameLength = 61;
// A level takes two of the 64 that YAML may have.
constexpr std::size_t kMaxLevels = 28;

// They say when and how SpamAssassin runs a rule, and change no result.
constexpr auto kIdleKeywords =
    std::to_array<std::string_view>({"priority", "reuse", "test", "require_version"});

// What a rule rests on, with its references written out.
struct Footing {
  std::size_t parts = 0;
  std::size_t chain = 1;
  std::size_t levels = 0;
  /// A rule among them that falls short of its original.
  std::string falls_short;
  std::set<FieldKind> verified;
  /// Those of them that are under a `not`, which would hold where nothing is verified.
  std::set<FieldKind> negated;
};

struct Translation {
  enum class State : std::uint8_t { under_way, done, left_out };

  State state = State::under_way;
  /// For the meta rules that name it.
  MetaValue value;
  Footing footing;
  std::vector<Rule> rules;
  bool is_on_in_other_sets = false;
};

class SpamAssassinImport {
 public:
  SpamAssassinImport(std::size_t score_set, Imported& imported)
      : score_set_(score_set), imported_(imported) {}

  void take(const CfLine& line) {
    try {
      if (const auto list = lists_.take(line, imported_))
        return rules_.note_list(*list, line.place);
      if (rules_.take(line) || tags_.take(line) || network_.take(line) || settings_.take(line) ||
          std::ranges::count(kIdleKeywords, line.keyword) != 0) {
        return;
      }
      fail("riddle has no counterpart of it");
    } catch (const Error& error) {
      imported_.leave_out(line.place, line.keyword, error.what());
    }
  }

  void finish() {
    rules_.finish();
    const std::vector<std::string> names = rules_.in_order();
    for (const auto& [name, rule] : rules_.all()) {
      if (rule.call) network_.note(*rule.call);
      if (rule.is_defined()) continue;
      for (const CfLine& line : rule.mentions)
        imported_.leave_out(line.place, name,
                            "these files do not define the rule of this " + line.keyword);
    }
    for (const std::string& name : names) {
      for (const Rule& rule : translate(name).rules) imported_.set.rules.push_back(rule);
    }
    imported_.settings = settings_.to_yaml();
  }

 private:
  const Translation& translate(const std::string& name) {
    const auto [entry, is_new] = translations_.try_emplace(name);
    Translation& translation = entry->second;
    if (!is_new) return translation;
    const CfRule& rule = rules_.all().at(name);
    ++depth_;
    try {
      carry_over(name, rule, translation);
      translation.state = Translation::State::done;
    } catch (const Error& error) {
      translation = {Translation::State::left_out};
      imported_.leave_out(rule.definition.place, name, error.what());
    }
    --depth_;
    return translation;
  }

  double score_of(const std::string& name, const CfRule& rule) const {
    if (rule.scores) return (*rule.scores)[score_set_ | (rules_.needs_network(name) ? 1 : 0)];
    return (name.starts_with("T_") ? 0.01 : 1) * (rule.has_flag("nice") ? -1 : 1);
  }

  void carry_over(const std::string& name, const CfRule& rule, Translation& translation) {
    const double score = score_of(name, rule);
    const auto note_idle = [&](const std::string& reason) {
      translation.value = value_of(never());
      imported_.leave_out(rule.definition.place, name, reason);
    };
    if (score == 0) {
      translation.is_on_in_other_sets = rule.scores != std::array<double, 4>{};
      return note_idle(translation.is_on_in_other_sets
                           ? "its score is 0 in this set of scores; see --score-set"
                           : "its score of 0 turns it off");
    }
    if (name.size() > kMaxNameLength) fail("its name is longer than {} characters", kMaxNameLength);
    CfTest test;
    std::optional<WeightedSum> number;
    if (rule.definition.keyword == "meta") {
      MetaValue value = evaluate(parse_formula(rule.definition.value),
                                 [&](const std::string& part) { return look_up(part, name); });
      test.holds = truth_of(value);
      if (is_zero_or_one(value)) number = value_of(reference_to(name)).number;
      if (!is_zero_or_one(value) && is_never_negative(value)) number = value.number;
    } else {
      test = test_of_rule(name, rule);
    }
    if (is_never(test.holds)) return note_idle("with these files it can never hit");

    translation.footing = footing_of(name, test);
    const std::size_t most = test.counted ? rule.most_hits().value_or(kMaxAtLeast - 1) : 1;
    const WeightedHits hits{1, reference_to(name), test.counted, most};
    translation.value = {hits.once,
                         rule.definition.keyword == "meta" ? number : WeightedSum{0, {hits}}};
    const double points = name.starts_with("__") ? 0 : score;
    translation.rules.push_back({.id = name,
                                 .description = rule.description,
                                 .when = as_when(test.holds),
                                 .points = points});
    for (std::size_t hit = 2; points != 0 && hit <= std::min(most, kMaxScoredHits); ++hit) {
      translation.rules.push_back(
          {.id = fmt::format("{}-{}", name, hit),
           .description = fmt::format("{} scores again at hit {}", name, hit),
           .when = as_when(hits.at_least(hit)),
           .points = points});
    }
    if (points != 0 && most > kMaxScoredHits)
      imported_.warn(rule.definition.place, name,
                     fmt::format("it scores for its first {} hits only", kMaxScoredHits));
    if (!test.shortfall.empty()) imported_.warn(rule.definition.place, name, test.shortfall);
    for (const FieldKind result : test.verified) settings_.verify(result);
  }

  CfTest test_of_rule(const std::string& name, const CfRule& rule) {
    if (!rule.call) {
      const auto is_unmatched = [](const std::string& flag) {
        return flag == "concat" || flag.starts_with("range=");
      };
      if (std::ranges::any_of(rule.flags, is_unmatched))
        fail("riddle has no counterpart of its tflags");
      return translate_pattern_rule({name, rule.definition.keyword, rule.definition.value,
                                     rule.has_flag("multiple"), rule.has_flag("nosubject")},
                                    tags_);
    }
    if (std::optional<CfTest> test = lists_.translate(*rule.call)) return std::move(*test);
    if (NetworkRules::knows(*rule.call)) return network_.translate(name, *rule.call, settings_);
    fail("it needs a plugin's code, for eval:{}", printable(rule.call->function));
  }

  // A part that is missing is not taken for false, since its `not` would then always hold.
  MetaValue look_up(std::string name, const std::string& user) {
    const auto is_defined = [&] {
      return rules_.all().contains(name) && rules_.all().at(name).is_defined();
    };
    const std::string typed = name;
    if (!is_defined()) name = with_new_names(name);
    if (!is_defined()) fail("it depends on {}, which these files do not define", typed);
    if (depth_ == kMaxChainOfRules) fail("it is past the limit of {} rules deep", kMaxChainOfRules);
    const Translation& part = translate(name);
    if (part.state == Translation::State::under_way) fail("it depends on itself, through {}", name);
    if (part.state == Translation::State::left_out)
      fail("it depends on {}, which is left out", name);
    if (part.is_on_in_other_sets) {
      imported_.warn(
          rules_.all().at(user).definition.place, user,
          fmt::format("it takes {} for false, as this set of scores does; see --score-set", name));
    }
    return part.value;
  }

  // Also adds to the test what keeps a `not` from holding for want of a check.
  Footing footing_of(const std::string& name, CfTest& test) {
    Footing footing{.falls_short = test.shortfall.empty() ? "" : name, .verified = test.verified};
    measure(test.holds, false, 0, footing);
    for (const FieldKind result : footing.negated)
      test.holds = all_of({test.holds, existence_of({result})});
    footing.parts += footing.negated.size() + 2;
    const bool refers = footing.chain > 1;
    if (footing.levels > kMaxLevels || footing.chain > kMaxChainOfRules ||
        (refers &&
         (footing.parts > kMaxPartsOfRule || parts_in_all_ + footing.parts > kMaxPartsAdded))) {
      fail("it is past the limit on the conditions of a rule, with its references written out");
    }
    if (refers) parts_in_all_ += footing.parts;
    return footing;
  }

  void measure(const Expression& expression, bool is_negated, std::size_t level,
               Footing& footing) const {
    ++footing.parts;
    footing.levels = std::max(footing.levels, level);
    for (const Expression& child : expression.children)
      measure(child, is_negated != (expression.kind == Expression::Kind::negation), level + 1,
              footing);
    if (expression.kind != Expression::Kind::reference) return;
    const Footing& part = translations_.at(expression.rule).footing;
    if (is_negated && !part.falls_short.empty())
      fail("it negates {}, which matches less mail than it did in SpamAssassin", part.falls_short);
    footing.parts += part.parts;
    footing.chain = std::max(footing.chain, part.chain + 1);
    if (!part.falls_short.empty()) footing.falls_short = part.falls_short;
    footing.verified.insert(part.verified.begin(), part.verified.end());
    if (is_negated) footing.negated.insert(part.verified.begin(), part.verified.end());
  }

  std::size_t score_set_;
  Imported& imported_;
  CfRules rules_;
  CfLists lists_;
  ReplaceTags tags_;
  NetworkRules network_;
  CfSettings settings_;
  std::map<std::string, Translation> translations_;
  std::size_t depth_ = 0;
  std::size_t parts_in_all_ = 0;
};

}  // namespace

Imported import_spamassassin(std::span<const std::string> paths, std::size_t score_set) {
  Imported imported;
  SpamAssassinImport configuration(score_set, imported);
  for (const CfLine& line : read_cf_files(paths, imported)) configuration.take(line);
  configuration.finish();
  return imported;
}

}  // namespace riddle
