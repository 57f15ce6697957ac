// The text and the links that SpamAssassin takes from HTML. It hides nothing, and minds few tags.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "mail/html/html_tokenizer.h"

namespace riddle {

/// Reads one document.
class SpamAssassinHtml : private HtmlListener {
 public:
  using Receiver = std::function<void(std::string_view)>;

  SpamAssassinHtml(Receiver text, Receiver link)
      : text_(std::move(text)), link_(std::move(link)), tokenizer_(*this) {}

  /// Takes valid UTF-8 with whole characters.
  void feed(std::string_view html) { tokenizer_.feed(html); }
  void finish();

 private:
  void characters(std::string_view text) override;
  void attribute(std::string_view tag, std::string_view name, std::string_view value) override;
  bool start_tag(std::string_view name, bool closes_itself) override;
  void end_tag(std::string_view name) override;

  Receiver text_;
  Receiver link_;
  HtmlTokenizer tokenizer_;
  std::string base_;
  /// A tag that parts the text takes a space off the stretch of text on each side of it. So a space
  /// waits for what follows.
  bool has_space_ = false;
  bool is_after_gap_ = false;
  /// Whether no tag has come since the last text.
  bool is_in_text_ = false;
};

}  // namespace riddle
