// The templates and assets, which are built into the program.
#pragma once

#include <map>
#include <string_view>

namespace riddle::web {

/// By names such as `assets/console.css` and `templates/layout.html`.
const std::map<std::string_view, std::string_view>& built_in_files();

}  // namespace riddle::web
