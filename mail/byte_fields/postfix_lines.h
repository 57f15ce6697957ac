// The headers and lines that Postfix looks up in its header_checks and body_checks.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "mail/field.h"
#include "mail/mime/header_reader.h"

namespace riddle {

class PostfixLines {
 public:
  explicit PostfixLines(FieldSink& sink) : sink_(sink) {}

  void header(HeaderReader::Block block, std::string_view written);
  void begin_part() { bytes_of_part_ = 0; }
  /// A line of the body that is no header, or a piece of one.
  void feed_line(std::string_view piece);

 private:
  void emit_line();

  FieldSink& sink_;
  std::string line_;
  std::size_t bytes_of_part_ = 0;
};

}  // namespace riddle
