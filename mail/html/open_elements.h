// The elements around the text that is being read, opened and closed as a browser does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "mail/html/attributes.h"
#include "mail/html/look.h"
#include "mail/html/style_sheet.h"

namespace riddle {

/// Follows the HTML standard's tree construction, without the tree. Past its limits it gives up,
/// and all further text counts as shown.
class OpenElements {
 public:
  /// Whether a tag ends a line: of hidden text only, or of shown text too.
  enum class LineEnd : std::uint8_t { none, hidden, shown };

  OpenElements(StyleSheet& sheet, bool in_quirks_mode);

  LineEnd start(std::string_view name, Element element, const Attributes& attributes);
  LineEnd end(std::string_view name, Element element);
  /// For text that comes now.
  const Look& look_of_text();
  /// For the innermost element.
  const Look& look() const { return open_.back().look; }

  bool in_xml() const { return innermost(kSvg) != 0 || innermost(kMath) != 0; }
  bool has_given_up() const { return given_up_ || sheet_.is_overwhelmed(); }

 private:
  /// A place in `open_`, where 0 stands for none.
  using Place = std::uint16_t;

  struct Open {
    Element element;
    Style style;
    Look look;
    Ancestry ancestry;
    /// The element that it inherits from, the last one with its tag, and the innermost special
    /// element and scope.
    Place parent = 0;
    Place same_tag = 0;
    Place special = 0;
    Place scope = 0;
    /// How many of `to_reopen_` belong outside its scope.
    std::uint16_t reopened_outside = 0;
    bool foreign = false;
  };

  struct Formatting {
    Element element;
    Style style;
  };

  Place top() const { return static_cast<Place>(open_.size() - 1); }
  Place innermost(std::uint16_t tag) const { return innermost_[tag]; }
  Place in_scope(std::uint16_t tag) const;
  Place parent_of_content() const;
  void number(std::string_view name, Element& element);
  void open(std::string_view name, Element element, const Attributes& attributes);
  void push(Element element, const Style& style, const Ancestry& ancestry);
  void close(Place place);
  void close_what_it_implies(Element element);
  bool enter_table(Element part);
  void end_formatting(Element element);
  void reopen_formatting();
  void restyle_from(Place place);
  void note_line(const Look& look);

  StyleSheet& sheet_;
  bool in_quirks_mode_;
  std::vector<Open> open_;
  /// By tag.
  std::vector<Place> innermost_;
  std::vector<Formatting> to_reopen_;
  StringTable<std::uint16_t> unknown_tags_;
  std::size_t root_tags_ = 0;
  LineEnd line_end_ = LineEnd::none;
  bool in_form_ = false;
  bool given_up_ = false;
};

}  // namespace riddle
