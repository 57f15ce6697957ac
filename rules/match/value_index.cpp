#include "rules/match/value_index.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/net/network.h"
#include "rules/operand.h"
#include "rules/wildcard.h"

namespace riddle {
namespace {

void look_up(const StringTable<Hits>& table, std::string_view key, Hits& hits) {
  if (const Hits* found = table.find(key)) hits.insert(hits.end(), found->begin(), found->end());
}

// Equal only for equal blocks. It points into `block`.
std::string_view key_of(const Network& block) {
  static_assert(std::has_unique_object_representations_v<Network>);
  return {reinterpret_cast<const char*>(&block), sizeof block};
}

}  // namespace

void ValueIndex::add(const Condition& condition, ConditionId id) {
  if (condition.op == Operator::exists) exists_.push_back(id);
  if (compares_numbers(condition.op)) comparisons_.push_back({condition.op, condition.bound, id});
  for (const std::string& operand : comparable_operands(condition)) {
    if (takes_wildcards(condition) && has_wildcard(operand)) {
      wildcards_[domain_around(operand)].push_back({operand, id});
    } else if (info(condition.field.kind).type != FieldType::ip) {
      longest_operand_ = std::max(longest_operand_, operand.size());
      (condition.op == Operator::under ? domains_ : values_)[operand].push_back(id);
    } else if (const auto network = parse_network(operand)) {
      networks_[key_of(*network)].push_back(id);
      prefixes_.insert(network->prefix);
    }
  }
}

bool ValueIndex::may_match_part_of(std::string_view domain) const {
  bool found = !exists_.empty();
  for_each_parent_domain(domain, [&](std::string_view part) {
    found = found || values_.find(part) != nullptr || domains_.find(part) != nullptr;
  });
  return found;
}

void ValueIndex::match(std::string_view value, Hits& hits) const {
  for (const ConditionId id : exists_) hits.push_back(id);
  look_up(values_, value, hits);
  if (!domains_.empty()) {
    for_each_parent_domain(value,
                           [&](std::string_view domain) { look_up(domains_, domain, hits); });
  }
  if (!wildcards_.empty()) match_wildcards(value, hits);
  if (const auto address = prefixes_.empty() ? std::nullopt : parse_network(value)) {
    for (const unsigned bits : prefixes_) look_up(networks_, key_of(address->widened(bits)), hits);
  }
}

void ValueIndex::match_wildcards(std::string_view address, Hits& hits) const {
  const auto try_those_under = [&](std::string_view domain) {
    const std::vector<Wildcard>* patterns = wildcards_.find(domain);
    if (patterns == nullptr) return;
    for (const auto& [pattern, id] : *patterns) {
      if (fits_wildcards(pattern, address)) hits.push_back(id);
    }
  };
  try_those_under("");
  for_each_parent_domain(address, try_those_under);
}

void ValueIndex::match(double value, Hits& hits) const {
  hits.insert(hits.end(), exists_.begin(), exists_.end());
  if (!values_.empty()) look_up(values_, fmt::format("{}", value), hits);
  for (const Comparison& comparison : comparisons_) {
    if (compare(value, comparison.op, comparison.bound)) hits.push_back(comparison.id);
  }
}

}  // namespace riddle
