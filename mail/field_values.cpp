#include "mail/field_values.h"

#include <fmt/core.h>

#include <utility>

namespace riddle {

const std::vector<std::string>& FieldValues::of(const Field& field) const {
  static const std::vector<std::string> kNoValues;
  const auto found = values_.find(field);
  return found == values_.end() ? kNoValues : found->second;
}

void FieldValues::text(FieldRef field, std::string_view value) {
  values_[{field.kind, std::string(field.name)}].emplace_back(value);
}

void FieldValues::number(FieldKind kind, double value) { text(kind, fmt::format("{}", value)); }

void FieldValues::append(FieldKind kind, std::string_view piece) { unfinished_[kind] += piece; }

void FieldValues::end_value(FieldKind kind) {
  std::string value = std::exchange(unfinished_[kind], {});
  if (!value.empty()) values_[{kind}].push_back(std::move(value));
}

}  // namespace riddle
