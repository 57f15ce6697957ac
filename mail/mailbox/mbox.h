// The mbox format in its dialects: mboxo, mboxrd, mboxcl and mboxcl2.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "mail/mailbox/input.h"

namespace riddle {

/// `From :` is an old way to write a header.
bool opens_mbox(std::string_view head);

/// MH and some filters write headers at the top of a file, above any `From ` line. If that line
/// stayed, it would end the headers.
void remove_from_line_among_headers(std::string& message);

/// A `From ` line starts a message if a header follows it, and it has the form that mail programs
/// write. Where the file's first has another form, the headers of mail must follow. A
/// Content-Length that leads to such a line is believed. One `>` is removed from each line that
/// quotes one.
class MboxReader {
 public:
  /// `input` stands at a `From ` line, and must outlive the reader.
  explicit MboxReader(Input& input);

  /// Nothing at the end of the file.
  std::optional<std::string> next();
  /// Whether the last message has a line that may have been the start of another.
  bool may_hold_another() const { return may_hold_another_; }

 private:
  bool starts_message(std::string_view text, bool after_empty_line) const;
  bool message_ends_after(std::size_t length);

  Input& input_;
  bool has_usual_form_;
  bool may_hold_another_ = false;
};

}  // namespace riddle
