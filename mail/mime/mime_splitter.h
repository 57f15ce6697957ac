// Cuts a MIME body into its parts in one pass, holding no more than a line or a header block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "mail/context.h"
#include "mail/mime/header_reader.h"
#include "mail/mime/part.h"

namespace riddle {

class MimeListener {
 public:
  virtual ~MimeListener() = default;

  /// Every entity, containers included.
  virtual void part(const Part& part, std::size_t depth) = 0;
  /// Content that the splitter does not cut further. It is still in its transfer encoding.
  virtual void begin_content(const Part& part, std::size_t depth) = 0;
  virtual void content(std::string_view bytes) = 0;
  virtual void end_content() = 0;
};

/// Input comes in any chunks, with LF line ends. Past the limit on depth, what would go deeper is
/// read as plain text.
class MimeSplitter {
 public:
  MimeSplitter(ParseContext& context, MimeListener& listener);

  /// Starts at the body of an entity whose headers have been read.
  void begin_body(Part part, std::size_t depth);
  /// Starts at the headers of a message.
  void begin_message(std::size_t depth);
  void feed(std::string_view input);
  void finish();

  void tell_headers_as_written(HeaderReader::WrittenReceiver receiver) {
    header_reader_.tell_as_written(std::move(receiver));
  }
  /// Whether the next line is read as one of a part's headers, or as their end.
  bool is_in_headers() const { return state_ == State::headers; }

 private:
  enum class State : std::uint8_t { headers, preamble, content, epilogue };

  struct Multipart {
    Part part;
    std::size_t depth;
    /// The level further out that has the same boundary, or 0.
    std::size_t hides;
  };

  void begin_headers(std::size_t depth, HeaderReader::Block block, std::string_view default_type);
  void end_headers();
  void feed_line_start(std::string_view& input);
  void feed_line_rest(std::string_view& input);
  bool take_delimiter(std::string_view line);
  std::size_t level_of(std::string_view boundary) const;
  void close_inside(std::size_t level);
  void release_line();
  void emit(std::string_view bytes);
  void show_preamble();
  void end_entity();

  ParseContext& context_;
  MimeListener& listener_;
  State state_ = State::epilogue;
  std::vector<Multipart> open_;
  /// For each open boundary its innermost level, counted from 1.
  StringMap<std::size_t> levels_;

  HeaderReader header_reader_;
  PartHeaders headers_;
  std::size_t depth_ = 0;
  std::string_view default_type_;

  bool at_line_start_ = true;
  /// The line end before a delimiter belongs to the delimiter, so it waits for the next line.
  bool newline_held_ = false;
  /// The start of a line that may be a delimiter.
  std::string line_;
  std::string preamble_;
};

}  // namespace riddle
