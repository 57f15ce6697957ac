// What a reader sees of an HTML part.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "mail/defect.h"
#include "mail/html/html_links.h"
#include "mail/html/html_tokenizer.h"
#include "mail/html/open_elements.h"

namespace riddle {

class HtmlTextListener {
 public:
  virtual ~HtmlTextListener() = default;

  /// A block element starts a line; an inline or unknown one leaves the word around it whole.
  virtual void visible_text(std::string_view text) = 0;
  virtual void hidden_text(std::string_view text) = 0;
  virtual void tag(std::string_view name) = 0;
  /// It is not shown if text in its place would not be.
  virtual void link(std::string_view url, bool is_shown) = 0;
  virtual bool wants_link_text() const { return false; }
  /// The start of what an `a` element shows, once that has ended.
  virtual void link_text(std::string_view /*url*/, std::string_view /*text*/) {}
};

/// Reads one document. A style sheet also counts for the text before it, so the start of the
/// document is held back.
class HtmlText : private HtmlListener {
 public:
  static constexpr std::size_t kHeldBytes = 256 << 10;

  HtmlText(HtmlTextListener& listener, Defects& defects);

  /// Takes valid UTF-8, in any pieces that keep characters whole.
  void feed(std::string_view html);
  void finish();

 private:
  void characters(std::string_view text) override;
  void attribute(std::string_view tag, std::string_view name, std::string_view value) override;
  bool start_tag(std::string_view name, bool closes_itself) override;
  void end_tag(std::string_view name) override;
  void raw_text(std::string_view piece) override;
  void comment(std::string_view piece, bool last) override;

  void read_start();
  void add_hidden(std::string_view text, const Look& look);
  void after_tag(OpenElements::LineEnd line_end);
  void end_anchor();
  void flush_visible();
  void flush_hidden();

  HtmlTextListener& listener_;
  Defects& defects_;
  HtmlTokenizer tokenizer_;
  HtmlLinks links_;
  std::string start_;
  bool past_start_ = false;
  StyleSheet sheet_;
  std::optional<OpenElements> elements_;
  Attributes attributes_;

  bool in_shown_raw_text_ = false;
  /// How much more text may still be on a first line.
  std::size_t room_in_indent_ = 1000;
  std::string visible_;
  bool at_line_start_ = true;
  std::string hidden_;

  bool wants_link_text_;
  bool in_anchors_href_ = false;
  /// Of the `a` whose attributes are being read, and of the one that is open.
  std::string next_target_;
  std::string target_;
  std::string link_text_;
};

}  // namespace riddle
