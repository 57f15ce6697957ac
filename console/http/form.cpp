#include "console/http/form.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"

namespace riddle::web {
namespace {

constexpr std::size_t kMaxFormFields = 1000;

void add_field(Form& form, std::string name, std::string value) {
  if (form.fields.size() == kMaxFormFields) fail("a form may have {} fields", kMaxFormFields);
  form.fields.emplace_back(std::move(name), std::move(value));
}

// Takes off all up to the first `end`, and that too.
std::string_view take_until(std::string_view& text, std::string_view end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(text.size(), taken.size() + end.size()));
  return taken;
}

std::string decode_field(std::string_view encoded) {
  std::string text(encoded);
  std::ranges::replace(text, '+', ' ');
  return percent_decode(text);
}

// The parser for mail would change line ends, which an upload must keep.
Form parse_multipart(std::string_view boundary, std::string_view body) {
  const std::string delimiter = fmt::format("\r\n--{}", boundary);
  take_until(body, std::string_view(delimiter).substr(2));
  Form form;
  while (body.starts_with("\r\n")) {
    std::string_view headers = take_until(body, "\r\n\r\n");
    take_until(headers, "; name=\"");
    add_field(form, std::string(take_until(headers, "\"")),
              std::string(take_until(body, delimiter)));
  }
  return form;
}

}  // namespace

const std::string& Form::operator[](std::string_view name) const {
  static const std::string kAbsent;
  for (const auto& [its_name, value] : fields) {
    if (its_name == name) return value;
  }
  return kAbsent;
}

std::vector<std::string> Form::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [its_name, value] : fields) {
    if (its_name == name && !value.empty() && std::ranges::count(values, value) == 0)
      values.push_back(value);
  }
  return values;
}

Form Form::with(const std::string& name, const std::string& value) const {
  Form changed = *this;
  std::erase_if(changed.fields, [&](const auto& field) { return field.first == name; });
  changed.fields.emplace_back(name, value);
  return changed;
}

Form parse_query(std::string_view query) {
  Form form;
  while (!query.empty()) {
    std::string_view field = take_until(query, "&");
    std::string name = decode_field(take_until(field, "="));
    add_field(form, std::move(name), decode_field(field));
  }
  return form;
}

Form parse_form(std::string_view content_type, std::string_view body) {
  if (!content_type.starts_with("multipart/form-data")) return parse_query(body);
  take_until(content_type, "boundary=");
  return parse_multipart(content_type.substr(0, 70), body);
}

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (is_alnum(c) || is_one_of(c, "-._~")) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

std::string address(std::string_view path, const Form& query) {
  std::vector<std::string> fields;
  for (const auto& [name, value] : query.fields) {
    if (!value.empty()) fields.push_back(percent_encode(name) + "=" + percent_encode(value));
  }
  return fmt::format("{}{}{}", path, fields.empty() ? "" : "?", join(fields, "&"));
}

}  // namespace riddle::web
