// The links of an HTML document, as a mail client would open or load them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "mail/html/html_tokenizer.h"

namespace riddle {

class HtmlLinks : private HtmlListener {
 public:
  explicit HtmlLinks(std::function<void(std::string_view)> found) : found_(std::move(found)) {}

  void attribute(std::string_view tag, std::string_view name, std::string_view value) override;
  /// Outlook shows what stands in a conditional comment.
  void take_comment(std::string_view piece, bool last);

 private:
  bool start_tag(std::string_view /*name*/, bool /*closes_itself*/) override { return false; }
  void link(std::string_view target, bool is_opened);

  std::function<void(std::string_view)> found_;
  std::string base_;
  std::string comment_start_;
  std::optional<HtmlTokenizer> in_comment_;
};

}  // namespace riddle
