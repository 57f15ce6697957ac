// What one of SpamAssassin's rules tests, in riddle's terms.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rules/rule.h"

namespace riddle {

struct CfTest {
  Expression holds;
  /// What `tflags multiple` would count. Unset if it cannot be counted.
  std::optional<Condition> counted;
  /// How it falls short of the original, if it does. Its `not` would then be too wide.
  std::string shortfall;
  /// The fields whose values come from `verify`.
  std::set<FieldKind> verified;
};

/// As in `eval:check_rbl('zen', 'zen.example.')`.
struct EvalCall {
  std::string function;
  std::vector<std::string> arguments;
};

}  // namespace riddle
