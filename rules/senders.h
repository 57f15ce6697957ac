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
  /// The envelope sender if it passed SPF, and the one From unless DMARC failed. From must be
  /// verified too if that is demanded, or if DMARC could not apply a policy to quarantine or
  /// reject.
  std::vector<std::string_view> believed(bool only_verified) const;

  /// Set while checks are under way that could change `believed`.
  bool awaits_results = false;

 private:
  std::string mail_from_;
  std::vector<std::string> from_;
  std::size_t from_headers_ = 0;
  bool failed_dmarc_ = false;
  bool lacks_dmarc_ = false;
  bool has_strict_policy_ = false;
  bool is_from_verified_ = false;
  bool passed_spf_ = false;
};

}  // namespace riddle
