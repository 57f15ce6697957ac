#include "rules/value_index.h"

#include <fmt/core.h>

#include <algorithm>

#include "rules/network.h"
#include "rules/operand.h"

namespace riddle {
namespace {

void look_up(const StringMap<Hits>& map, std::string_view key, Hits& hits) {
  if (map.empty()) return;
  if (const auto found = map.find(key); found != map.end()) {
    hits.insert(hits.end(), found->second.begin(), found->second.end());
  }
}

}  // namespace

void ValueIndex::add(const Condition& condition, ConditionId id) {
  if (condition.op == Operator::exists) exists_.push_back(id);
  if (compares_numbers(condition.op)) comparisons_.push_back({condition.op, condition.bound, id});
  for (std::string& operand : comparable_operands(condition)) {
    if (info(condition.field.kind).type != FieldType::ip) {
      longest_operand_ = std::max(longest_operand_, operand.size());
      (condition.op == Operator::under ? domains_ : values_)[std::move(operand)].push_back(id);
    } else if (const auto network = parse_network(operand)) {
      networks_[network->key()].push_back(id);
      prefixes_.insert(network->prefix);
    }
  }
}

void ValueIndex::match(std::string_view value, Hits& hits) const {
  hits.insert(hits.end(), exists_.begin(), exists_.end());
  look_up(values_, value, hits);
  if (!domains_.empty()) {
    for_each_parent_domain(value,
                           [&](std::string_view domain) { look_up(domains_, domain, hits); });
  }
  if (const auto address = prefixes_.empty() ? std::nullopt : parse_network(value)) {
    for (const unsigned bits : prefixes_) look_up(networks_, address->widened(bits).key(), hits);
  }
}

void ValueIndex::match(double value, Hits& hits) const {
  hits.insert(hits.end(), exists_.begin(), exists_.end());
  if (!values_.empty()) look_up(values_, fmt::format("{}", value), hits);
  for (const Comparison& comparison : comparisons_) {
    if (compare(value, comparison.op, comparison.bound)) hits.push_back(comparison.id);
  }
}

}  // namespace riddle
