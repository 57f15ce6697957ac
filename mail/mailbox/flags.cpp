#include "mail/mailbox/flags.h"

#include <charconv>

#include "base/strings.h"
#include "mail/mime/header_reader.h"

namespace riddle {

MessageFlags flags_in_name(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  // No mail client has listed it yet.
  if (path.substr(0, slash).ends_with("/new")) return {.seen = false};
  const std::string_view name = path.substr(slash + 1);
  const std::size_t mark = name.rfind("2,");
  // Where a name may have no colon, another sign stands in.
  const bool has_flags =
      mark != std::string_view::npos && mark > 0 && is_one_of(name[mark - 1], ":;!");
  const std::string_view flags = has_flags ? name.substr(mark + 2) : "";
  const std::string_view letters = flags.substr(0, flags.find_first_of(",."));
  return {contains(letters, "S"), contains(letters, "T")};
}

MessageFlags flags_in_mbox(std::string_view message) {
  constexpr unsigned kReadInThunderbird = 1;
  constexpr unsigned kExpungedInThunderbird = 8;
  bool seen = false;
  bool deleted = false;
  for_each_header(message, [&](std::string_view name, std::string_view value) {
    unsigned bits = 0;
    if (name == "x-mozilla-status") std::from_chars(value.begin(), value.end(), bits, 16);
    const bool is_flags = value.find_first_not_of("ROAFTD") == std::string_view::npos;
    seen |=
        (bits & kReadInThunderbird) != 0 || (name == "status" && is_flags && contains(value, "R"));
    deleted |= (bits & kExpungedInThunderbird) != 0 ||
               (name == "x-status" && is_flags && contains(value, "D")) ||
               (name == "subject" && value == "DON'T DELETE THIS MESSAGE -- FOLDER INTERNAL DATA");
  });
  return {seen, deleted};
}

}  // namespace riddle
