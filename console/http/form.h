// The fields of a query or of a posted form, and addresses that carry such fields.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace riddle::web {

struct Form {
  /// The first value of that name; empty if there is none. It may be any bytes.
  const std::string& operator[](std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;
  /// With `value` in place of any that `name` has.
  Form with(const std::string& name, const std::string& value) const;

  std::vector<std::pair<std::string, std::string>> fields;
};

/// Both throw Error for more than 1000 fields.
Form parse_query(std::string_view query);
Form parse_form(std::string_view content_type, std::string_view body);

std::string percent_encode(std::string_view text);
/// Empty fields are left out.
std::string address(std::string_view path, const Form& query);

}  // namespace riddle::web
