// Pages from Mustache templates. All text is escaped; only `{{{…}}}` would let markup in.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace riddle::web {

/// What a template is filled from. Null, "" and [] count as false. A key that an object lacks is
/// looked for in the objects around it.
using View = nlohmann::ordered_json;

/// Other text is shown as `printable` gives it. This keeps its line ends and invisible characters,
/// for a form's value or the text of a message.
View verbatim(std::string_view text);

/// `templates/NAME.html` inside the layout.
std::string render_page(std::string_view name, const View& view);

}  // namespace riddle::web
