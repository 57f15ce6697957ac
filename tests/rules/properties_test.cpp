#include "base/clock.h"
#include "rules/check/solver.h"
#include "rules/explain/decision_tree.h"
#include "rules/file/rule_writer.h"
#include "tests/rules/random_rules.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

// The label, then the deciding rule of a list; "?" while an unknown rule could change it.
std::string naive_verdict(std::span<const RuleSet> sets, const PlainMessage& message) {
  for (const RuleSet& set : sets) {
    std::map<std::string, double> totals = set.bias;
    bool voted = false;
    for (const Rule& rule : set.rules) {
      const Truth truth = rule.shadow ? Truth::no : naive_truth(rule.when, message, set);
      if (truth == Truth::unknown) return "?";
      if (truth == Truth::no) continue;
      if (set.mode == Mode::first_match) return rule.label + " " + rule.id;
      totals[rule.label] += rule.weight.value();
      voted = true;
    }
    for (const auto& entry : totals) {
      const auto as_high = [&](const auto& other) { return other.second >= entry.second; };
      if (voted && std::ranges::count_if(totals, as_high) == 1) return entry.first;
    }
    if (!set.default_label.empty()) return set.default_label;
  }
  return "ham";
}

std::string summary_of(const std::optional<Verdict>& verdict) {
  if (!verdict) return "?";
  const bool by_rule = !verdict->rules.empty() && verdict->set->mode == Mode::first_match;
  return std::string(verdict->label) + (by_rule ? " " + verdict->rules[0]->id : "");
}

void feed_values(Scan& scan, FieldKind kind, const Strings& values, Random& random) {
  for (const std::string& value : values) {
    if (kind != FieldKind::body) {
      scan.text(kind, value);
      continue;
    }
    for (const std::string_view piece : chunks_of(value, 3, random)) scan.append(kind, piece);
    scan.end_value(kind);
  }
}

TEST(EarlyVerdict, EqualsTheNaiveOneAndComesAsSoonAsFileOrderAllows) {
  Random random(3);
  std::size_t early = 0;
  for (int round = 0; round < 300; ++round) {
    const auto mode = [&] { return random.chance(0.7) ? Mode::first_match : Mode::vote; };
    const Matcher matcher({random_rules(random, mode()), random_rules(random, mode())});
    for (int trial = 0; trial < 20; ++trial) {
      const PlainMessage message = random_message(random);
      const std::string expected = naive_verdict(matcher.sets(), message);
      Scan scan(matcher);
      PlainMessage so_far;
      for (const FieldKind kind : kStagedFields) {
        feed_values(scan, kind, so_far[kind] = message.at(kind), random);
        ASSERT_THAT(summary_of(scan.early_verdict()), testing::AnyOf("?", expected));
        scan.close(info(kind).closes);
        ASSERT_EQ(summary_of(scan.early_verdict()), naive_verdict(matcher.sets(), so_far));
        early += kind == FieldKind::rcpt && scan.early_verdict() ? 1 : 0;
      }
      ASSERT_EQ(summary_of(scan.final_verdict()), expected);
    }
  }
  EXPECT_GT(early, 500);
}

double naive_points(std::span<const RuleSet> sets, const PlainMessage& message) {
  double sum = 0;
  for (const RuleSet& set : sets) {
    for (const Rule& rule : set.rules) {
      if (!rule.shadow && naive_truth(rule.when, message, set) == Truth::yes)
        sum += rule.points.value_or(0);
    }
  }
  return sum;
}

TEST(EarlyVerdict, WithPointsIsNeverChangedByWhatComesLater) {
  Random random(7);
  std::map<Reached, int> early;
  for (int round = 0; round < 600; ++round) {
    std::vector sets{random_rules(random, Mode::first_match), random_rules(random, Mode::vote)};
    for (RuleSet& set : sets) give_random_points(set, random);
    const Matcher matcher(sets);
    const Criteria criteria{.thresholds = random_thresholds(random)};
    for (int trial = 0; trial < 20; ++trial) {
      const PlainMessage message = random_message(random);
      Scan scan(matcher);
      std::vector<Verdict> fixed;
      for (const FieldKind kind : kStagedFields) {
        feed_values(scan, kind, message.at(kind), random);
        if (const auto verdict = scan.early_verdict(criteria)) fixed.push_back(*verdict);
        scan.close(info(kind).closes);
      }
      ASSERT_TRUE(scan.early_verdict(criteria));
      const Verdict last = scan.final_verdict(criteria);
      for (const Verdict& verdict : fixed) {
        ASSERT_EQ(verdict.label, last.label) << round;
        ASSERT_EQ(verdict.reached, last.reached) << round;
        early[verdict.reached] += verdict.points.total() == last.points.total() ? 0 : 1;
      }
      ASSERT_EQ(last.points.of_rules, naive_points(sets, message)) << round;
    }
  }
  // Such verdicts did not wait for points that could not matter.
  EXPECT_GT(early[Reached::reject], 5);
  EXPECT_GT(early[Reached::none], 100);
}

TEST(Solver, NeverCallsImpossibleWhatSomeMessageDoes) {
  Random random(4);
  std::map<Truth, int> answers;
  for (int round = 0; round < 300; ++round) {
    const Matcher matcher({random_rules(random, Mode::first_match)});
    std::vector<Goal> goals;
    for (const auto& rule : matcher.rules()) goals.push_back({rule.root, random.chance(0.6)});
    const Truth answer = Solver(matcher).can_meet(goals);
    EXPECT_EQ(Solver(matcher).is_impossible(goals), answer == Truth::no);
    ++answers[answer];
    for (int trial = 0; trial < 1000 && answer == Truth::no; ++trial) {
      const PlainMessage message = random_message(random);
      ASSERT_FALSE(std::ranges::all_of(goals, [&](Goal goal) {
        return (naive_truth(*matcher.node(goal.node).source, message, matcher.sets()[0]) ==
                Truth::yes) == goal.must_hold;
      })) << to_yaml(matcher.sets()[0]);
    }
  }
  EXPECT_GT(answers[Truth::no], 10);
  EXPECT_GT(answers[Truth::yes], 200);
}

TEST(ListAsTree, DecidesEveryMessageAsTheListDoes) {
  Random random(5);
  for (int round = 0; round < 150; ++round) {
    RuleSet list = random_rules(random, Mode::first_match);
    list.default_label = "rest";
    const Matcher matcher({list});
    const DecisionTree tree = tree_of_list(matcher);
    for (int trial = 0; trial < 30; ++trial) {
      const PlainMessage message = random_message(random);
      const DecisionTree::Node* node = &tree.nodes[tree.root];
      while (node->condition != nullptr) {
        const bool holds =
            naive_truth(expression_of(*node->condition), message, list) == Truth::yes;
        node = &tree.nodes[holds ? node->if_true : node->if_false];
      }
      ASSERT_EQ(node->rule == nullptr ? "rest" : node->rule->label + " " + node->rule->id,
                naive_verdict(matcher.sets(), message));
    }
  }
}

std::string hostile_text(Random& random) {
  const Strings pieces{"no",        "null",
                       "~",         "007",
                       "1e3",       " ",
                       "#",         ": ",
                       "- ",        "\"",
                       "'",         "\\",
                       "\n",        "\r",
                       "\t",        "{",
                       "]",         ",",
                       "&a",        "*a",
                       "!",         "%",
                       "|",         "?",
                       "é",         "日",
                       "😀",        "\u0085",
                       "\u00a0",    "\u2028",
                       "\ufeff",    "\x1b",
                       "\x7f",      std::string(1, '\0'),
                       "---",       "word",
                       "\U000e0041"};
  std::string text;
  for (std::size_t left = random.below(5); left > 0; --left) text += random.pick(pieces);
  return text;
}

void make_loadable_and_hostile(Expression& expression, Random& random) {
  for (Expression& child : expression.children) make_loadable_and_hostile(child, random);
  Condition& test = expression.condition;
  if (expression.kind != Expression::Kind::condition || test.op == Operator::exists) return;
  if (random.chance(0.2)) {
    test = {.field = {FieldKind::size},
            .op = Operator::le,
            .bound = std::pow(-1.7, random.below(80)) / 1e9};
  } else if (test.op == Operator::is) {
    test = {
        {FieldKind::header, "x-[a#"}, Operator::in, {hostile_text(random), hostile_text(random)}};
  }
}

TEST(Yaml, RoundTripsWhateverTextItHolds) {
  Random random(6);
  for (int round = 0; round < 500; ++round) {
    RuleSet set = random_rules(random, random.chance(0.5) ? Mode::first_match : Mode::vote);
    if (set.mode == Mode::vote) set.weighting = static_cast<Weighting>(random.below(3));
    if (set.mode == Mode::vote && round % 2 == 0) set.normalize_to = 1 + random.below(100);
    for (Rule& rule : set.rules) {
      make_loadable_and_hostile(rule.when, random);
      rule.description = hostile_text(random);
      if (random.chance(0.2))
        rule.expires = Expiry{"2027-01-31", end_of_day("2027-01-31").value_or(0)};
      rule.label = random.pick(Strings{"no", "null", "007", "-", "spam"});
      rule.accuracy = random.fraction();
      rule.covered = random.below(1000);
      if (random.chance(0.3)) rule.action = {Action::reject, "550 5.7.1 100% #1: no"};
      if (random.chance(0.3))
        rule.examples = {{false, {{{FieldKind::body}, hostile_text(random)}}}};
    }
    if (round % 3 == 0) give_random_points(set, random);
    const std::string yaml = to_yaml(set);
    ASSERT_EQ(error_of([&] { EXPECT_TRUE(parse_rules(yaml, "") == set) << yaml; }), "") << yaml;
  }
}

}  // namespace
}  // namespace riddle
