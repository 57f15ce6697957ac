#include "config/check/list_lint.h"

#include <algorithm>

#include "base/strings.h"

namespace riddle {

void warn_of_unknown_lists(const Settings& settings, const Matcher& matcher,
                           Diagnostics& diagnostics) {
  // A rule file that is checked alone has no settings.
  if (settings.path.empty()) return;
  std::vector<std::string_view> names;
  for (const DnsList& list : settings.dns.lists) names.emplace_back(list.name);
  for (const auto& [rule, set, root] : matcher.rules()) {
    for (const Condition* condition : conditions_in(rule->when)) {
      if (set->is_learned || condition->field.kind != FieldKind::listed ||
          !compares_whole_values(condition->op))
        continue;
      for (const std::string& name : condition->operands()) {
        if (std::ranges::any_of(
                names, [&](std::string_view one) { return equals_ignoring_case(one, name); }))
          continue;
        diagnostics.warning(set->path, condition->where,
                            fmt::format("dns_lists has no list {}{}", in_quotes(name),
                                        names.empty() ? "" : suggest(name, names)));
      }
    }
  }
}

}  // namespace riddle
