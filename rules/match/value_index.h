// The operators that look at a whole value: `is`, `in`, `under`, `exists` and the comparisons.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "rules/match/hits.h"
#include "rules/rule.h"

namespace riddle {

/// Holds those conditions of one field. A value costs a few hash look-ups, whatever a list's size.
class ValueIndex {
 public:
  void add(const Condition& condition, ConditionId id);

  /// `value` is in comparable form.
  void match(std::string_view value, Hits& hits) const;
  void match(double value, Hits& hits) const;

  /// False if neither `domain` nor any domain above it matches.
  bool may_match_part_of(std::string_view domain) const;

  /// A longer value matches nothing but `exists`, unless the field is a name or an address.
  std::size_t longest_operand() const { return longest_operand_; }

 private:
  struct Comparison {
    Operator op;
    double bound;
    ConditionId id;
  };

  struct Wildcard {
    std::string pattern;
    ConditionId id;
  };

  void match_wildcards(std::string_view address, Hits& hits) const;

  Hits exists_;
  StringTable<Hits> values_;
  StringTable<Hits> domains_;
  /// By `domain_around`.
  StringTable<std::vector<Wildcard>> wildcards_;
  StringTable<Hits> networks_;
  std::set<unsigned> prefixes_;
  std::vector<Comparison> comparisons_;
  std::size_t longest_operand_ = 0;
};

}  // namespace riddle
