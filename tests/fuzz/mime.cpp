#include <optional>

#include "base/strings.h"
#include "mail/field_values.h"
#include "mail/parser.h"
#include "tests/fuzz/fuzz.h"

namespace riddle {
namespace {

using Fields = std::map<Field, std::vector<std::string>>;

// Nothing for a message past a limit.
std::optional<Fields> read(std::string_view message, bool whole) {
  const ParserOptions options{.trusted_authserv_ids = {"mx"}};
  FieldValues values(true);
  MessageParser parser(options, values);
  try {
    if (whole) {
      parser.feed(message);
    } else {
      in_pieces(message, [&](std::string_view piece) { parser.feed(piece); });
    }
    parser.finish();
  } catch (const LimitExceeded&) {
    return std::nullopt;
  }
  return values.all();
}

}  // namespace

void fuzz(std::string_view input) {
  const std::optional<Fields> fields = read(input, true);
  require(fields == read(input, false), "the fields do not depend on the chunks");
  for (const auto& [field, values] : fields.value_or(Fields())) {
    if (keeps_bytes(info(field.kind).type)) continue;
    for (const std::string& value : values) {
      require(utf8_prefix(value) == value.size(), "decoded text is UTF-8");
    }
  }
}

}  // namespace riddle
