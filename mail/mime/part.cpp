#include "mail/mime/part.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <vector>

#include "base/strings.h"
#include "mail/mime/header_syntax.h"

namespace riddle {
namespace {

struct Parameter {
  std::string name;
  std::string value;
};

// A header of the form `value; name=value; …`.
struct Structured {
  std::string value;
  std::vector<Parameter> parameters;
};

// Senders leave out the quotes around names with spaces or brackets, and the semicolon before the
// next parameter.
std::string take_value(std::string_view& text, bool may_have_spaces) {
  text = trim(text);
  if (text.starts_with('"')) return take_enclosed(text);
  const std::string_view value = text.substr(0, text.find_first_of(may_have_spaces ? ";" : "; \t"));
  text.remove_prefix(value.size());
  return std::string(trim(value));
}

Structured parse_structured(std::string_view text) {
  Structured header;
  const std::string_view whole = text;
  header.value = take_until(text, ";=");
  if (text.starts_with('=')) {
    // The semicolon is missing, as in `text/html charset=utf-8`.
    text = whole.substr(std::min(whole.find_first_of(" \t"), whole.size()));
    header.value = whole.substr(0, whole.size() - text.size());
  }
  header.value = lower(trim(header.value));
  while (!text.empty()) {
    std::string name = lower(trim(take_until(text, ";=")));
    if (text.empty()) break;
    const bool has_value = text.front() == '=';
    text.remove_prefix(1);
    if (!has_value) continue;
    std::string value = take_value(text, contains(name, "name"));
    header.parameters.push_back({std::move(name), std::move(value)});
  }
  return header;
}

struct ParameterValue {
  std::string bytes;
  /// Set if the value is in the extended form of RFC 2231.
  std::optional<std::string> charset;
};

// Joins the sections of RFC 2231, which win over a plain parameter of the same name.
ParameterValue find_parameter(const Structured& header, std::string_view name) {
  const Parameter* plain = nullptr;
  std::map<unsigned, const Parameter*> sections;
  for (const Parameter& parameter : header.parameters) {
    if (!parameter.name.starts_with(name)) continue;
    const std::string_view suffix = std::string_view(parameter.name).substr(name.size());
    if (suffix.empty() && plain == nullptr) plain = &parameter;
    if (!suffix.starts_with('*')) continue;
    unsigned number = 0;
    std::from_chars(suffix.begin() + 1, suffix.end(), number);
    sections.emplace(number, &parameter);
  }
  if (sections.empty()) return {plain == nullptr ? "" : plain->value};

  ParameterValue joined;
  for (const auto& [number, section] : sections) {
    std::string_view text = section->value;
    if (!section->name.ends_with('*')) {
      joined.bytes += text;
      continue;
    }
    if (!joined.charset && std::ranges::count(text, '\'') >= 2) {
      const std::size_t end = text.find('\'');
      joined.charset = text.substr(0, end);
      text.remove_prefix(text.find('\'', end + 1) + 1);
    }
    joined.bytes += percent_decode(text);
  }
  return joined;
}

std::string decode_name(const ParameterValue& name, HeaderDecoder& decoder) {
  // Encoded words are not allowed here, but Outlook and Gmail write them.
  return name.charset ? decoder.convert(name.bytes, *name.charset) : decoder.decode(name.bytes);
}

// Empty if `text` is not of the form type/subtype.
std::string media_type(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return {};
  const std::string_view major = trim(text.substr(0, slash));
  std::string_view minor = trim(text.substr(slash + 1));
  minor = minor.substr(0, minor.find_first_of(" \t,"));
  const std::string type = std::string(major) + "/" + std::string(minor);
  return !major.empty() && !minor.empty() && std::ranges::all_of(type, is_graphic) ? type : "";
}

Encoding parse_encoding(std::string_view value, Defects& defects) {
  const std::string name = lower(trim(take_until(value, ";")));
  if (name == "base64") return Encoding::base64;
  if (name == "quoted-printable") return Encoding::quoted_printable;
  if (name != "7bit" && name != "8bit" && name != "binary") defects.add(Defect::unknown_encoding);
  return Encoding::identity;
}

}  // namespace

// Windows drops dots and spaces from the end of a name, so `a.exe.` runs as `a.exe`.
std::string_view extension_of(std::string_view name) {
  name = name.substr(0, name.find_last_not_of(". \t") + 1);
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : name.substr(dot + 1);
}

void PartHeaders::add(std::string_view name, std::string_view value, Defects& defects) {
  const auto keep = [&](std::optional<std::string>& slot) {
    if (slot) defects.add(Defect::duplicate_header);
    if (!slot) slot = value;
  };
  if (name == "content-type") keep(type_);
  if (name == "content-transfer-encoding") keep(encoding_);
  if (name == "content-disposition") keep(disposition_);
}

Part PartHeaders::describe(std::string_view default_type, HeaderDecoder& decoder,
                           Defects& defects) const {
  Part part{.type = std::string(default_type)};
  if (encoding_) part.encoding = parse_encoding(*encoding_, defects);
  if (disposition_) {
    const Structured header = parse_structured(*disposition_);
    part.marked_attached = header.value == "attachment";
    part.file_name = decode_name(find_parameter(header, "filename"), decoder);
  }
  if (type_) {
    const Structured header = parse_structured(*type_);
    part.type = media_type(header.value);
    if (part.type.empty()) {
      defects.add(Defect::bad_content_type);
      part.type = "text/plain";
    }
    part.charset = valid_utf8(lower(trim(find_parameter(header, "charset").bytes)));
    part.boundary = find_parameter(header, "boundary").bytes;
    part.boundary.erase(part.boundary.find_last_not_of(" \t") + 1);
    if (part.file_name.empty()) {
      part.file_name = decode_name(find_parameter(header, "name"), decoder);
    }
  }
  return part;
}

}  // namespace riddle
