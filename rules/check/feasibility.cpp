#include "rules/check/feasibility.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "rules/wildcard.h"

namespace riddle {
namespace {

class Search {
 public:
  Search(const FieldInfo& field, Testers must_fail, std::size_t& steps)
      : field_(field), must_fail_(must_fail), steps_(steps) {}

  /// Whether one value can satisfy all of `must_hold`, and nothing that must fail.
  Truth for_one_value(Testers must_hold) {
    if (field_.type == FieldType::number) return for_number(must_hold);
    bool tried_all = false;
    for (const ConditionTester* tester : must_hold) {
      for (const std::string& value : values_for(*tester, must_hold)) {
        if (fits(value, must_hold)) return Truth::yes;
      }
      tried_all |= compares_whole_values(tester->condition().op) && field_.type != FieldType::ip &&
                   field_.type != FieldType::bytes && !tester->has_wildcards();
    }
    // A value that was tried in lower case could have come in any other.
    const auto sees_case = [](const ConditionTester* tester) {
      return tester->condition().op == Operator::matches_verbatim;
    };
    tried_all &=
        std::ranges::none_of(must_hold, sees_case) && std::ranges::none_of(must_fail_, sees_case);
    const auto ruled_out = [&](const ConditionTester* tester) { return is_ruled_out(*tester); };
    const bool impossible =
        tried_all || std::ranges::any_of(must_hold, ruled_out) || has_disjoint_pair(must_hold);
    return impossible ? Truth::no : Truth::unknown;
  }

 private:
  bool holds(const ConditionTester& tester, std::string_view value) {
    steps_ += 1 + tester.operands().size() / 64;
    return tester.holds(value);
  }

  bool fits(std::string_view value, Testers must_hold) {
    const auto satisfied = [&](const ConditionTester* tester) { return holds(*tester, value); };
    return std::ranges::all_of(must_hold, satisfied) && std::ranges::none_of(must_fail_, satisfied);
  }

  // Between two bounds all numbers behave alike, so trying each bound and its neighbours is a
  // proof.
  Truth for_number(Testers must_hold) {
    const bool is_share = field_.name.ends_with("capitals");
    const double scale = is_share ? 1000 : 1;
    std::vector<double> bounds{0};
    for (const Testers testers : {must_hold, must_fail_}) {
      for (const ConditionTester* tester : testers) {
        bounds.push_back(tester->condition().bound);
        for (const std::string& text : tester->operands()) bounds.push_back(std::stod(text));
      }
    }
    for (const double bound : bounds) {
      for (const double step : {-1, 0, 1}) {
        const double value = (std::round(bound * scale) + step) / scale;
        const bool in_range = value >= 0 && (!is_share || value <= 1);
        if (in_range && fits(fmt::format("{}", value), must_hold)) return Truth::yes;
      }
    }
    return Truth::no;
  }

  std::vector<std::string> values_for(const ConditionTester& tester, Testers must_hold) const {
    const Operator op = tester.condition().op;
    const bool is_ip = field_.type == FieldType::ip;
    const std::string user = field_.type == FieldType::address ? "someone@" : "";
    if (op == Operator::exists) return {is_ip ? "203.0.113.77" : user + "anything.invalid"};
    std::vector<std::string> values;
    for (const std::string& operand : tester.operands()) {
      if (const auto network = is_ip ? parse_network(operand) : std::nullopt) {
        values.insert(values.end(), {network->first_address(), network->last_address()});
      } else if (op == Operator::under) {
        values.insert(values.end(), {user + operand, fmt::format("{}some.{}", user, operand)});
      } else if (compares_whole_values(op)) {
        values.push_back(operand);
      } else {
        values.insert(values.end(), {operand, fmt::format("zq {} zq", operand), "zq" + operand});
      }
    }
    std::string together;
    for (const ConditionTester* other : must_hold) {
      if (!other->operands().empty()) together += other->operands().front() + " zq ";
    }
    if (!is_ip && !compares_whole_values(op)) values.emplace_back(trim(together));
    return values;
  }

  // Whether every value that satisfies `op` with `operand` also satisfies `other`.
  bool implies(Operator op, const std::string& operand, const ConditionTester& other) {
    const Operator other_op = other.condition().op;
    if (other_op == Operator::exists) return true;
    if (field_.type == FieldType::ip) {
      const auto inner = parse_network(operand);
      steps_ += other.operands().size();
      return std::ranges::any_of(other.operands(), [&](const std::string& text) {
        const auto outer = parse_network(text);
        return inner && outer && outer->includes(*inner);
      });
    }
    if (op == Operator::has && other_op == Operator::contains) {
      return std::ranges::all_of(operand, is_alnum) && holds(other, operand);
    }
    if (compares_whole_values(op) &&
        (other_op == Operator::under || compares_whole_values(other_op))) {
      const bool is_pattern = field_.type == FieldType::address && has_wildcard(operand);
      if (!is_pattern || other_op == Operator::under) return holds(other, operand);
      steps_ += other.operands().size();
      return std::ranges::count(other.operands(), operand) != 0;
    }
    return op == other_op && !takes_regex(op) && holds(other, operand);
  }

  bool is_ruled_out(const ConditionTester& tester) {
    const Condition& condition = tester.condition();
    if (condition.op == Operator::exists) {
      return std::ranges::any_of(must_fail_, [](const ConditionTester* other) {
        return other->condition().op == Operator::exists;
      });
    }
    return std::ranges::all_of(tester.operands(), [&](const std::string& operand) {
      return std::ranges::any_of(must_fail_, [&](const ConditionTester* other) {
        return implies(condition.op, operand, *other);
      });
    });
  }

  // Two domains, or two address blocks, either nest or have nothing in common.
  bool has_disjoint_pair(Testers must_hold) {
    const auto nests = [&](const ConditionTester* tester) {
      const Operator op = tester->condition().op;
      return op == Operator::under || (field_.type == FieldType::ip && op != Operator::exists);
    };
    const auto reaches = [&](const ConditionTester& a, const ConditionTester& b) {
      return std::ranges::any_of(a.operands(), [&](const std::string& operand) {
        return implies(a.condition().op, operand, b);
      });
    };
    for (const ConditionTester* a : must_hold) {
      for (const ConditionTester* b : must_hold) {
        if (nests(a) && nests(b) && !reaches(*a, *b) && !reaches(*b, *a)) return true;
      }
    }
    return false;
  }

  const FieldInfo& field_;
  Testers must_fail_;
  std::size_t& steps_;
};

}  // namespace

Truth can_satisfy(const FieldInfo& field, Testers must_hold, Testers must_fail,
                  std::size_t& steps) {
  // A numeric field always has a value; any other can simply be absent.
  if (must_hold.empty() && field.type != FieldType::number) return Truth::yes;
  if (field.kind == FieldKind::rcpt_every) {
    // One recipient must pass all tests, and for each test that must fail one must fail it.
    Truth result = Search(field, {}, steps).for_one_value(must_hold);
    for (std::size_t i = 0; i < must_fail.size(); ++i) {
      result =
          std::min(result, Search(field, must_fail.subspan(i, 1), steps).for_one_value(must_hold));
    }
    return result;
  }
  Search search(field, must_fail, steps);
  if (field.single) return search.for_one_value(must_hold);
  Truth result = Truth::yes;
  for (std::size_t i = 0; i < must_hold.size(); ++i) {
    result = std::min(result, search.for_one_value(must_hold.subspan(i, 1)));
  }
  return result;
}

}  // namespace riddle
