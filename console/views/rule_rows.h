// The site's rules with their hits, as the rows of a list.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "console/http/templates.h"
#include "console/site/snapshot.h"
#include "store/journal/tally.h"

namespace riddle::web {

using RuleHits = std::map<JournalTally::RuleName, std::size_t>;

struct ListedRule {
  const Rule* rule;
  const RuleSet* set;
  /// `file`, `console` or `learned`.
  std::string_view source;
  std::size_t hits = 0;
  /// What the journal calls it, if it has hits.
  JournalTally::RuleName counted_as;
};

/// In the order of the files. They point into the snapshot.
std::vector<ListedRule> list_rules(const Snapshot& site, const RuleHits& hits);

/// Points, or a vote, for spam; below 0 if it speaks for ham.
double weight_of(const ListedRule& listed);

/// For `rule_rows.html`. The bars are drawn to the scale of `most_hits`.
View rule_row(const Snapshot& site, const ListedRule& listed, std::size_t most_hits);

}  // namespace riddle::web
