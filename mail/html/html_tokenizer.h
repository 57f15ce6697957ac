// Cuts HTML into text, tags and attributes as a browser does, in one pass and bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "mail/html/html_entities.h"

namespace riddle {

class HtmlListener {
 public:
  virtual ~HtmlListener() = default;

  /// References are decoded.
  virtual void characters(std::string_view /*text*/) {}
  /// Comes before the start tag that it is in. Names are in lower case.
  virtual void attribute(std::string_view /*tag*/, std::string_view /*name*/,
                         std::string_view /*value*/) {}
  /// Returns whether what follows is raw text, up to the end tag.
  virtual bool start_tag(std::string_view name, bool closes_itself) = 0;
  virtual void end_tag(std::string_view /*name*/) {}
  virtual void raw_text(std::string_view /*piece*/) {}
  /// What follows `<!--`, with the mark that closes it.
  virtual void comment(std::string_view /*piece*/, bool /*last*/) {}
};

/// Takes valid UTF-8, in any pieces that keep characters whole.
class HtmlTokenizer {
 public:
  explicit HtmlTokenizer(HtmlListener& listener) : listener_(listener) {}

  void feed(std::string_view html);
  /// Ends the document, and returns false if that is inside a tag, comment or script.
  bool finish();

 private:
  // clang-format off
  enum class State : std::uint8_t {
    text, entity, tag_open, end_tag_open, tag_name,
    before_attribute, attribute_name, after_attribute_name, before_value, value, value_entity,
    declaration, bogus_comment, comment, raw_text,
  };
  // clang-format on

  // Each of these reads from the start of `html`, and returns how many bytes it used.
  std::size_t step(State state, std::string_view html);
  std::size_t read_text(std::string_view html);
  std::size_t read_entity(std::string_view html);
  std::size_t read_tag_open(char c);
  std::size_t read_tag_name(std::string_view html);
  std::size_t read_between_attributes(char c);
  std::size_t read_attribute_name(std::string_view html);
  std::size_t read_value(std::string_view html);
  std::size_t read_declaration(char c);
  std::size_t read_comment(std::string_view html);
  std::size_t read_raw_text(std::string_view html);

  void add_to_value(std::string_view text);
  void end_entity(char next);
  void end_attribute();
  void end_of_tag();

  HtmlListener& listener_;
  State state_ = State::text;
  EntityReader entity_;
  std::string tag_;
  bool closing_ = false;
  bool after_slash_ = false;
  std::string attribute_;
  std::string value_;
  /// The quote that opened the value, or 0.
  char quote_ = 0;
  /// In raw text, what may be the start of its end tag.
  std::string held_;
  /// How much of what ends a comment has been seen.
  std::size_t matched_ = 0;
  bool comment_is_new_ = false;
};

}  // namespace riddle
