// What a document declares for all of itself, wherever it does so: its charset and its styles.
#pragma once

#include <string>
#include <string_view>

#include "mail/html/style_sheet.h"

namespace riddle {

/// The label in the first `meta` tag that has one; else empty. `start` need not be UTF-8.
std::string declared_charset(std::string_view start);

/// Whether a browser reads a document that starts so in its mode for old pages.
bool is_in_quirks_mode(std::string_view start);

StyleSheet read_style_sheets(std::string_view html);

}  // namespace riddle
