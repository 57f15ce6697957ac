// Addresses and domains as admins paste them: from a mail client, a spreadsheet, a Postfix map or a
// threat report.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mail/field.h"

namespace riddle {

/// The addresses, domains or IP blocks in `line`, as `type` asks. Just the line itself, if it is
/// plain or what it means is in doubt.
std::vector<std::string> names_in(std::string_view line, FieldType type);

/// Of a line such as `jo@example.org REJECT Go away`.
enum class MapAction : std::uint8_t { none, allows, other };
MapAction map_action_of(std::string_view line);

}  // namespace riddle
