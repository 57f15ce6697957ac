#include "rules/import/spamassassin/meta.h"

#include <gmock/gmock.h>

#include <map>

#include "base/random.h"
#include "rules/import/logic.h"

namespace riddle {
namespace {

using HitCounts = std::map<std::string, std::size_t>;

// A, B and C hit once at most, and the others so often.
const HitCounts kMostHits{{"A", 1}, {"B", 1}, {"C", 1}, {"M", 3}, {"N", 5}};

MetaValue value_of_rule(const std::string& name) {
  return {
      reference_to(name),
      WeightedSum{0, {{1, reference_to(name), Condition{.typed = {name}}, kMostHits.at(name)}}}};
}

bool holds_with(const Expression& expression, const HitCounts& hits) {
  using enum Expression::Kind;
  if (expression.kind == reference) return hits.at(expression.rule) > 0;
  if (expression.kind == condition)
    return hits.at(expression.condition.typed.front()) >= expression.condition.at_least;
  const auto count = static_cast<std::size_t>(std::ranges::count_if(
      expression.children, [&](const Expression& child) { return holds_with(child, hits); }));
  if (expression.kind == negation) return count == 0;
  return count >= (expression.kind == all   ? expression.children.size()
                   : expression.kind == any ? 1
                                            : expression.needed);
}

double as_in_perl(const Formula& formula, const HitCounts& hits) {
  if (formula.kind == Formula::Kind::number) return formula.number;
  if (formula.kind == Formula::Kind::name) return static_cast<double>(hits.at(formula.text));
  const double a = as_in_perl(formula.operands.front(), hits);
  if (formula.operands.size() == 1) return formula.text == "!" ? static_cast<double>(a == 0) : -a;
  const double b = as_in_perl(formula.operands.back(), hits);
  const std::map<std::string, double> results{
      {"+", a + b},   {"-", a - b},   {"*", a * b},           {"/", b == 0 ? 0 : a / b},
      {"<", a < b},   {">", a > b},   {"<=", a <= b},         {">=", a >= b},
      {"==", a == b}, {"!=", a != b}, {"&&", a == 0 ? a : b}, {"||", a == 0 ? b : a}};
  return results.at(formula.text);
}

std::string random_formula(Random& random, int depth) {
  const std::vector<std::string> leaves{"A", "B",       "C",     "M",     "N",  "1", "2",
                                        "0", "1.5 * A", "M * 2", "N / 4", "!B", "-C"};
  const std::vector<std::string> signs{"+", "+",  "+", "-",  "&&", "||",
                                       ">", ">=", "<", "<=", "==", "!="};
  if (depth == 0 || random.below(5) == 0) return leaves[random.below(leaves.size())];
  const std::string left = random_formula(random, depth - 1);
  const std::string& sign = signs[random.below(signs.size())];
  return "(" + left + " " + sign + " " + random_formula(random, depth - 1) + ")";
}

TEST(Meta, ItsConditionsHoldJustWherePerlsArithmeticIsTrue) {
  Random random(1);
  int translated = 0;
  for (int round = 0; round < 500; ++round) {
    const std::string text = random_formula(random, 3);
    const Formula formula = parse_formula(text);
    Expression expression;
    try {
      expression = truth_of(evaluate(formula, value_of_rule));
    } catch (const Error&) {
      continue;
    }
    ++translated;
    for (int trial = 0; trial < 20; ++trial) {
      HitCounts hits;
      for (const auto& [name, most] : kMostHits) hits[name] = random.below(most + 1);
      ASSERT_EQ(holds_with(expression, hits), as_in_perl(formula, hits) != 0)
          << text << testing::PrintToString(hits);
    }
  }
  EXPECT_GT(translated, 350);
}

TEST(Meta, OperatorsBindAsInPerl) {
  const std::map<std::string, double> values{{"1 + 2 * 3", 7},      {"8 - 2 - 1", 5},
                                             {"!0 + 1", 2},         {"1 || 0 && 0", 1},
                                             {"1 + 1 > 1 == 1", 1}, {"0 && 1 == 0", 0}};
  for (const auto& [text, value] : values)
    EXPECT_EQ(as_in_perl(parse_formula(text), {}), value) << text;
}

TEST(Meta, WhatCannotBeReadOrSaidIsRefused) {
  const std::vector<std::string> refused{"",
                                         "A +",
                                         "(A",
                                         "A B",
                                         "A ? B : C",
                                         "A & B",
                                         "1 < M < 3",
                                         "$x",
                                         "system(A)",
                                         "A * B > 0",
                                         "1 / 0",
                                         std::string(5000, '('),
                                         std::string(5000, '!') + "A"};
  for (const std::string& text : refused)
    EXPECT_THROW(truth_of(evaluate(parse_formula(text), value_of_rule)), Error) << text;
}

}  // namespace
}  // namespace riddle
