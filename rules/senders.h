// Whom a message says it is from, and which of those claims an allow list may believe.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mail/field.h"

namespace riddle {

/// Addresses are in comparable form.
class Senders {
 public:
  /// The fields that `note` needs.
  static bool wants(FieldRef field);
  void note(FieldRef field, std::string_view value);

  /// The envelope sender, and those in From.
  std::vector<std::string_view> claimed() const;
  /// The one From unless DMARC failed, and the envelope sender if it passed SPF.
  std::vector<std::string_view> believed() const;

 private:
  std::string mail_from_;
  std::vector<std::string> from_;
  std::size_t from_headers_ = 0;
  bool failed_dmarc_ = false;
  bool passed_spf_ = false;
};

}  // namespace riddle
