// What the attributes of a start tag say of its look.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "mail/html/style.h"

namespace riddle {

struct Attributes {
  Style style;
  std::string id;
  std::string classes;
  /// A bit for each name that has come, since only the first of a name counts.
  std::uint32_t seen = 0;

  void add(std::string_view tag, std::string_view name, std::string_view value);
  void clear();
};

}  // namespace riddle
