#include "rules/import/spamassassin/meta.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include "rules/import/logic.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxConditionsOfSum = 2000;
// Weights are typed with few digits, so this is far below any real gap and far above rounding.
constexpr double kSlack = 1e-6;

// The terms of a sum that have one weight.
struct EqualTerms {
  double weight;
  std::vector<const WeightedHits*> terms;
  double most = 0;
};

// Says when a sum reaches a bound. It tries each count of the heaviest terms, and asks the rest for
// what is then missing.
class Threshold {
 public:
  explicit Threshold(const WeightedSum& sum) {
    std::map<double, EqualTerms> by_weight;
    for (const WeightedHits& term : sum.terms) {
      if (term.weight == 0) continue;
      EqualTerms& group = by_weight.try_emplace(term.weight, EqualTerms{term.weight}).first->second;
      group.terms.push_back(&term);
      group.most += static_cast<double>(term.most);
    }
    for (auto& [weight, group] : by_weight) groups_.push_back(std::move(group));
    std::ranges::stable_sort(groups_, std::greater(),
                             [](const EqualTerms& group) { return std::abs(group.weight); });
  }

  Expression reaches(double bound) { return reaches(groups_, bound); }

 private:
  static std::pair<double, double> range_of(std::span<const EqualTerms> groups) {
    std::pair<double, double> range{0, 0};
    for (const EqualTerms& group : groups)
      (group.weight < 0 ? range.first : range.second) += group.weight * group.most;
    return range;
  }

  Expression reaches(std::span<const EqualTerms> groups, double bound) {
    const auto [least, most] = range_of(groups);
    if (bound <= least) return always();
    if (bound > most) return never();
    const EqualTerms& group = groups.front();
    const auto [rest_least, rest_most] = range_of(groups.subspan(1));
    // From the count that just might do to the one that surely does.
    const bool adds = group.weight > 0;
    const auto count_for = [&](double rest) {
      const double exact = (bound - rest) / group.weight;
      return static_cast<std::size_t>(
          std::clamp(adds ? std::ceil(exact) : std::floor(exact), 0.0, group.most));
    };
    const std::size_t might = count_for(rest_most);
    const std::size_t sure = count_for(rest_least);
    std::vector<Expression> ways;
    for (std::size_t count = std::min(might, sure); count <= std::max(might, sure); ++count) {
      std::vector<Expression> way;
      way.push_back(adds ? at_least(group, count) : opposite_of(at_least(group, count + 1)));
      way.push_back(reaches(groups.subspan(1), bound - group.weight * static_cast<double>(count)));
      ways.push_back(all_of(std::move(way)));
    }
    return any_of(std::move(ways));
  }

  Expression at_least(const EqualTerms& group, std::size_t count) {
    spend();
    if (group.terms.size() == 1) return group.terms.front()->at_least(count);
    std::vector<Expression> units;
    for (const WeightedHits* term : group.terms) {
      for (std::size_t hits = 1; hits <= std::min(term->most, count); ++hits) {
        spend();
        units.push_back(term->at_least(hits));
      }
    }
    return at_least_of(count, std::move(units));
  }

  void spend() {
    if (++conditions_ > kMaxConditionsOfSum)
      fail("its arithmetic would take more than {} conditions", kMaxConditionsOfSum);
  }

  std::vector<EqualTerms> groups_;
  std::size_t conditions_ = 0;
};

WeightedSum number_of(MetaValue value) {
  if (!value.number) fail("it does arithmetic on a number that riddle cannot count");
  return std::move(*value.number);
}

WeightedSum times(WeightedSum sum, double factor) {
  constexpr double kLargest = 1e9;
  sum.constant *= factor;
  for (WeightedHits& term : sum.terms) term.weight *= factor;
  const auto is_in_range = [&](const WeightedHits& term) {
    return std::abs(term.weight) < kLargest;
  };
  if (!(std::abs(sum.constant) < kLargest) || !std::ranges::all_of(sum.terms, is_in_range))
    fail("it divides by 0, or has a number that is too large");
  return sum;
}

WeightedSum plus(WeightedSum left, WeightedSum right) {
  left.constant += right.constant;
  std::ranges::move(right.terms, std::back_inserter(left.terms));
  if (left.terms.size() > kMaxConditionsOfSum)
    fail("its arithmetic would take more than {} conditions", kMaxConditionsOfSum);
  return left;
}

// With 0.
Expression compared(const WeightedSum& sum, std::string_view sign) {
  const auto above = [&](double bound) { return Threshold(sum).reaches(bound - sum.constant); };
  if (sign == ">" || sign == "<=") return sign == ">" ? above(kSlack) : opposite_of(above(kSlack));
  if (sign == ">=" || sign == "<")
    return sign == ">=" ? above(-kSlack) : opposite_of(above(-kSlack));
  Expression equal = all_of({above(-kSlack), opposite_of(above(kSlack))});
  return sign == "==" ? equal : opposite_of(std::move(equal));
}

MetaValue operate(std::string_view sign, MetaValue left, MetaValue right) {
  if (sign == "&&" || sign == "||") {
    // In Perl these give the value of an operand, which may be a count.
    const bool is_plain = is_zero_or_one(right) && (sign == "&&" || is_zero_or_one(left));
    std::vector both{truth_of(left), truth_of(right)};
    Expression truth = sign == "&&" ? all_of(std::move(both)) : any_of(std::move(both));
    return is_plain ? value_of(std::move(truth)) : MetaValue{.truth = std::move(truth)};
  }
  WeightedSum first = number_of(std::move(left));
  WeightedSum second = number_of(std::move(right));
  if (sign == "+") return {.number = plus(std::move(first), std::move(second))};
  if (sign == "*" || sign == "/") {
    if (sign == "*" && first.terms.empty()) std::swap(first, second);
    if (!second.terms.empty()) fail("it multiplies or divides by a rule");
    return {.number = times(std::move(first), sign == "*" ? second.constant : 1 / second.constant)};
  }
  WeightedSum difference = plus(std::move(first), times(std::move(second), -1));
  return sign == "-" ? MetaValue{.number = std::move(difference)}
                     : value_of(compared(difference, sign));
}

}  // namespace

Expression WeightedHits::at_least(std::size_t hits) const {
  if (hits <= 1) return hits == 0 ? always() : once;
  if (hits > most || !counted) return never();
  Condition condition = *counted;
  condition.at_least = hits;
  return expression_of(std::move(condition));
}

MetaValue value_of(Expression truth) {
  WeightedSum sum{.constant = is_always(truth) ? 1.0 : 0.0};
  if (!is_always(truth) && !is_never(truth)) sum.terms.push_back({.once = truth});
  return {std::move(truth), std::move(sum)};
}

bool is_zero_or_one(const MetaValue& value) {
  if (!value.number) return false;
  const auto& [constant, terms] = *value.number;
  if (terms.empty()) return constant == 0 || constant == 1;
  return constant == 0 && terms.size() == 1 && terms[0].weight == 1 && terms[0].most == 1;
}

bool is_never_negative(const MetaValue& value) {
  const auto adds = [](const WeightedHits& term) { return term.weight >= 0; };
  return value.number && value.number->constant >= 0 &&
         std::ranges::all_of(value.number->terms, adds);
}

Expression truth_of(const MetaValue& value) {
  return value.truth ? *value.truth : compared(number_of(value), "!=");
}

MetaValue evaluate(const Formula& formula,
                   const std::function<MetaValue(const std::string&)>& look_up) {
  if (formula.kind == Formula::Kind::number) return {.number = WeightedSum{formula.number}};
  if (formula.kind == Formula::Kind::name) return look_up(formula.text);
  if (formula.kind == Formula::Kind::call) fail("it calls the function {}", formula.text);
  MetaValue first = evaluate(formula.operands.front(), look_up);
  if (formula.operands.size() == 2)
    return operate(formula.text, std::move(first), evaluate(formula.operands.back(), look_up));
  if (formula.text == "!") return value_of(opposite_of(truth_of(first)));
  return {.number = times(number_of(std::move(first)), formula.text == "-" ? -1 : 1)};
}

}  // namespace riddle
