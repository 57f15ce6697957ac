// Rule files out, laid out as an admin would type them.
#pragma once

#include <string>
#include <string_view>

#include "rules/rule.h"

namespace riddle {

/// Loading the result gives `set` again.
std::string to_yaml(const RuleSet& set);

/// With comments above, and the marks by which the loader knows that the file is whole.
std::string to_learned_yaml(const RuleSet& set, std::string_view how, std::string_view notes);

/// `text` as a scalar that every YAML reader takes for that text. Quoted only where needed.
std::string yaml_scalar(std::string_view text);

/// For people: `body has "free"`, `size > 1000`, `not (a or b)`.
std::string to_sentence(const Condition& condition);
std::string to_sentence(const Expression& expression);

/// `spam`, or `+1.5 points`.
std::string consequence_of(const Rule& rule);

}  // namespace riddle
