// What the headers of a MIME entity say about its content.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "mail/mime/encoded_words.h"
#include "mail/text/line_joiner.h"

namespace riddle {

/// How the content is read.
enum class Format : std::uint8_t { plain, html, calendar, message, other };

struct Part {
  /// `type/subtype` in lower case.
  std::string type = "text/plain";
  std::string charset;
  std::string boundary;
  std::string file_name;
  Encoding encoding = Encoding::identity;
  Format format = Format::plain;
  Wrapping wrapping = Wrapping::none;
  bool marked_attached = false;

  bool is_multipart() const { return type.starts_with("multipart/"); }
  bool is_message() const { return format == Format::message; }
  /// By its type. Delivery reports and the like are text too.
  bool is_text() const {
    return type.starts_with("text/") ||
           (type.starts_with("message/") && type != "message/rfc822" && type != "message/global");
  }
};

/// What follows the last dot of a file name.
std::string_view extension_of(std::string_view name);

/// Picks out the headers that describe the content. Of two with one name, the first counts.
class PartHeaders {
 public:
  void add(std::string_view name, std::string_view value, Defects& defects);
  Part describe(std::string_view default_type, HeaderDecoder& decoder, Defects& defects) const;

 private:
  std::optional<std::string> type_;
  std::optional<std::string> encoding_;
  std::optional<std::string> disposition_;
};

}  // namespace riddle
