// Cuts a block of headers, fed in any chunks with LF line ends, into single headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "mail/context.h"

namespace riddle {

/// The name of the header that `line` starts, or nothing if it starts none.
std::string_view header_name_in(std::string_view line);

/// Removes the first header of `message`, with its folds and its line end. Empty at the end of the
/// headers, and of the message.
std::string_view take_raw_header(std::string_view& message);
inline std::string_view raw_value_in(std::string_view header) {
  return header.substr(header.find(':') + 1);
}

class HeaderReader {
 public:
  /// Receives a name in lower case, and its value unfolded and trimmed.
  using Receiver = std::function<void(std::string_view name, std::string_view value)>;

  /// Past the limit on headers, each is still read, but only up to that length.
  HeaderReader(ParseContext& context, Receiver receiver)
      : context_(context), receiver_(std::move(receiver)) {}

  enum class Block : std::uint8_t { message, attached_message, part };

  /// Receives a whole header, with its name and its folds but without its last line end.
  using WrittenReceiver = std::function<void(Block block, std::string_view header)>;
  void tell_as_written(WrittenReceiver receiver) { written_receiver_ = std::move(receiver); }

  /// Starts a block. That of a message may open with an mbox `From ` line.
  void begin(Block block);

  /// Consumes the start of `input`, and returns whether the block is over. As for an MTA, it ends
  /// at an empty line or at a line that is no header. Inside a message, clients read on past such a
  /// line; so does this, if a Content- header soon follows.
  bool feed(std::string_view& input);

  /// Takes a header that the MTA has already cut out.
  void add(std::string_view name, std::string_view folded_value);

  /// Ends the block, and returns the bytes consumed that turned out to belong to the body.
  std::string finish();

 private:
  bool belongs(std::string_view line, std::string_view name) const;
  bool hold_doubtful(std::string_view line);
  bool take_line(std::string_view line, std::string_view name);
  void count(std::size_t bytes);
  std::size_t longest_value() const;
  void deliver();

  ParseContext& context_;
  Receiver receiver_;
  std::size_t bytes_ = 0;
  Block block_ = Block::message;
  bool from_line_allowed_ = false;
  /// The lines from the first that was no header.
  std::string doubtful_;
  /// A line whose end has not come yet.
  std::string line_;
  /// The header that the next line may continue.
  std::string name_;
  std::string value_;
  WrittenReceiver written_receiver_;
  std::string written_;
};

/// For a whole message, with any line ends. No limit applies.
void for_each_header(std::string_view message, HeaderReader::Receiver receiver);

}  // namespace riddle
