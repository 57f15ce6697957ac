#include "mail/mime/part.h"

#include <algorithm>
#include <array>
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

// `a (1).doc` keeps its brackets.
std::string_view without_last_comment(std::string_view value) {
  while (value.ends_with(')') && value.rfind('(') != std::string_view::npos &&
         value.rfind('(') > 0) {
    value = trim(value.substr(0, value.rfind('(')));
  }
  return value;
}

// Senders leave out the quotes around names with spaces or brackets, and the semicolon before the
// next parameter. Some boundaries have brackets too.
std::string take_value(std::string_view& text, std::string_view name) {
  const bool is_file_name = contains(name, "name");
  std::string_view rest = text = trim(text);
  if (rest.starts_with('(')) {
    const std::size_t close = rest.find_first_of(");");
    if (close != std::string_view::npos && rest[close] == ')') rest = trim(rest.substr(close + 1));
  }
  if (rest.starts_with('"')) return take_enclosed(text = rest);
  if (!is_file_name) text = rest;
  const std::string_view ends = is_file_name ? ";" : (name == "boundary" ? "; \t" : "; \t(");
  const std::string_view value = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(value.size());
  return std::string(is_file_name ? without_last_comment(trim(value)) : value);
}

Structured parse_structured(std::string_view text) {
  Structured header;
  const std::string_view whole = text;
  header.value = take_until(text, ";=");
  if (text.starts_with('=')) {
    // The semicolon is missing, as in `text/html charset=utf-8`, or the value is too.
    const std::string_view start = trim(whole.substr(0, whole.size() - text.size()));
    const std::size_t gap = start.find_first_of(" \t");
    header.value = gap == std::string_view::npos ? "" : start.substr(0, gap);
    text = trim(whole).substr(header.value.size());
  }
  header.value = lower(trim(header.value));
  while (!text.empty()) {
    std::string name = lower(trim(take_until(text, ";=")));
    if (text.empty()) break;
    const bool has_value = text.front() == '=';
    text.remove_prefix(1);
    if (!has_value) continue;
    std::string value = take_value(text, name);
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

struct KnownFormat {
  Format format;
  /// Each with a space before and after it.
  std::string_view types;
  std::string_view extensions;
};

constexpr auto kFormats = std::to_array<KnownFormat>({
    {Format::html, " text/html application/xhtml+xml image/svg+xml ",
     " html htm shtml shtm xhtml xht svg hta "},
    {Format::message, " message/rfc822 message/global ", " eml mht mhtml "},
    {Format::calendar, " text/calendar application/ics text/x-vcalendar text/vcard text/x-vcard ",
     " ics vcs vcf "},
});

// A client shows text as its type says, and opens any other file as its name says.
Format format_of(const Part& part) {
  const std::string type = " " + part.type + " ";
  for (const KnownFormat& known : kFormats) {
    if (contains(known.types, type)) return known.format;
  }
  if (part.is_text()) return Format::plain;
  if (part.is_multipart()) return Format::other;
  const std::string extension = " " + lower(extension_of(part.file_name)) + " ";
  for (const KnownFormat& known : kFormats) {
    if (contains(known.extensions, extension)) return known.format;
  }
  return extension == " txt " ? Format::plain : Format::other;
}

Wrapping wrapping_of(const Structured& type) {
  if (lower(find_parameter(type, "format").bytes) != "flowed") return Wrapping::none;
  return lower(find_parameter(type, "delsp").bytes) == "yes" ? Wrapping::flowed_without_space
                                                             : Wrapping::flowed;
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
    if (part.type == "text/plain") part.wrapping = wrapping_of(header);
    part.boundary = find_parameter(header, "boundary").bytes;
    part.boundary.erase(part.boundary.find_last_not_of(" \t") + 1);
    if (part.file_name.empty()) {
      part.file_name = decode_name(find_parameter(header, "name"), decoder);
    }
  }
  part.format = format_of(part);
  if (part.format == Format::calendar) part.wrapping = Wrapping::folded;
  return part;
}

}  // namespace riddle
