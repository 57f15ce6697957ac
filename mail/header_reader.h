// Cuts a block of headers, fed in any chunks with LF line ends, into single headers.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "mail/defect.h"

namespace riddle {

/// The name of the header that `line` starts, or nothing if it starts none.
std::string_view header_name_in(std::string_view line);

class HeaderReader {
 public:
  /// Receives a name in lower case, and its value unfolded and trimmed.
  using Receiver = std::function<void(std::string_view name, std::string_view value)>;

  HeaderReader(std::size_t max_bytes, Defects& defects, Receiver receiver)
      : max_bytes_(max_bytes), defects_(defects), receiver_(std::move(receiver)) {}

  /// Starts a block. That of a message may open with an mbox `From ` line.
  void begin(bool of_message);

  /// Consumes the start of `input`, and returns whether the block is over. As for an MTA, it ends
  /// at an empty line or at a line that is no header. Throws LimitExceeded.
  bool feed(std::string_view& input);

  /// Takes a header that the MTA has already cut out. Throws LimitExceeded.
  void add(std::string_view name, std::string_view folded_value);

  /// Ends the block, and returns the bytes consumed that turned out to belong to the body.
  std::string finish();

 private:
  bool take_line(std::string_view line);
  void count(std::size_t bytes);
  void deliver();

  std::size_t max_bytes_;
  Defects& defects_;
  Receiver receiver_;
  std::size_t bytes_ = 0;
  bool from_line_allowed_ = false;
  /// A line whose end has not come yet, or the line that was no header.
  std::string line_;
  /// The header that the next line may continue.
  std::string name_;
  std::string value_;
};

}  // namespace riddle
