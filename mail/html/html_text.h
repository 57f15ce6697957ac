// What a reader sees of an HTML part.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "mail/html/html_tokenizer.h"

namespace riddle {

class HtmlTextListener {
 public:
  virtual ~HtmlTextListener() = default;

  /// A block element starts a line; an inline or unknown one leaves the word around it whole.
  virtual void visible_text(std::string_view text) = 0;
  virtual void hidden_text(std::string_view text) = 0;
  virtual void tag(std::string_view name) = 0;
  /// The target of an `href`, `src`, `action` or `background`.
  virtual void link(std::string_view url) = 0;
};

/// Reads one document after another.
class HtmlText : private HtmlListener {
 public:
  explicit HtmlText(HtmlTextListener& listener) : listener_(listener), tokenizer_(*this) {}

  /// Takes valid UTF-8, in any pieces that keep characters whole.
  void feed(std::string_view html);
  /// Ends the document, and returns false if that is inside a tag, comment or script.
  bool finish();

 private:
  void characters(std::string_view text) override;
  void attribute(std::string_view name, std::string_view value) override;
  void start_tag(std::string_view name) override;
  void end_tag(std::string_view name) override;

  void break_line();
  void flush_visible();
  void end_hidden();

  HtmlTextListener& listener_;
  HtmlTokenizer tokenizer_;
  std::string visible_;
  bool at_line_start_ = true;
  bool next_tag_hides_ = false;
  /// The hidden element, and the elements open inside it.
  std::vector<std::string> hiding_;
  std::string hidden_;
};

}  // namespace riddle
