#include "mail/field.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace riddle {
const FieldKinds& fields_closing_at(Stage stage) {
  static const auto kByStage = [] {
    std::array<FieldKinds, kStageCount> kinds;
    for (const FieldInfo& field : kFields)
      kinds[static_cast<std::size_t>(field.closes)].add(field.kind);
    return kinds;
  }();
  return kByStage[static_cast<std::size_t>(stage)];
}

std::optional<Field> parse_field(std::string_view text) {
  for (const FieldInfo& field : kFields) {
    if (!field.takes_name()) {
      if (text == field.name) return Field{field.kind};
    } else if (text.starts_with(field.name)) {
      std::string_view name = text.substr(field.name.size());
      if (field.kind == FieldKind::macro && name.starts_with('{') && name.ends_with('}')) {
        name = name.substr(1, name.size() - 2);
      }
      if (name.empty() || !std::ranges::all_of(name, is_graphic) || contains(name, ":")) break;
      return Field{field.kind, lower(name)};
    }
  }
  return std::nullopt;
}

std::string to_string(const Field& field) {
  return std::string(info(field.kind).name) + field.name;
}

std::string_view to_string(Stage stage) {
  constexpr std::array<std::string_view, kStageCount> kNames{"connect",    "helo",    "mail",
                                                             "recipients", "headers", "end"};
  return kNames[static_cast<std::size_t>(stage)];
}

}  // namespace riddle
