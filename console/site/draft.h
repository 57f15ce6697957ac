// Rules that somebody is writing, and the console's rule file as it would be with them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "console/site/snapshot.h"
#include "store/console/changes.h"
#include "store/console/rule_texts.h"

namespace riddle::web {

/// Somebody else has changed the same thing.
class EditConflict : public Error {
 public:
  using Error::Error;
};

/// Replaces, removes or adds a rule for each step, and notes its place there. Throws EditConflict.
void take_steps(std::span<ChangeStep> steps, std::vector<RuleText>& rules);

/// All that `riddle check` would say of the site with these as the console's rules. A finding in
/// `rules[first]` and the `count` from there has no path, and its line among them. Warnings on
/// other rules are left out.
std::vector<Diagnostic> check_rules(const Snapshot& site, std::span<const RuleText> rules,
                                    std::size_t first = 0, std::size_t count = 0);

struct Draft {
  bool has_errors() const;

  /// As `as_rule_list` gives it. The findings' lines are of this.
  std::string text;
  std::vector<Diagnostic> findings;
  /// These hold only if there is no error.
  std::vector<std::string> ids;
  std::vector<ChangeStep> steps;
  std::string file;
};

/// `typed` takes the place of the rule whose text is `base`; if that is empty, it goes first.
/// Throws EditConflict.
Draft make_draft(const Snapshot& site, const std::string& base, const std::string& typed);

}  // namespace riddle::web
