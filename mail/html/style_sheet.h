// The style sheets of one document, as far as they can hide or show text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "mail/html/style.h"

namespace riddle {

/// What a selector can see of an element.
struct Selectable {
  std::string_view tag;
  std::string_view id;
  std::string_view classes;
  /// There, case does not count in ids and classes.
  bool in_quirks_mode = false;
};

/// A bit for each start of a selector, such as the `.a` of `.a p`, that has been matched.
struct Ancestry {
  std::uint64_t by_parent = 0;
  std::uint64_t by_any = 0;
};

/// Selectors of tags, classes and ids, with descendants and children, are followed. Any other rule,
/// and one for only some screens, is in doubt: it may show text, but hides none.
class StyleSheet {
 public:
  bool empty() const { return steps_.empty(); }
  /// Whether it was too large or intricate to follow, so that nothing is known to be hidden.
  bool is_overwhelmed() const { return overwhelmed_; }

  /// `media` is the attribute of the `style` element.
  void add(std::string_view css, std::string_view media);

  /// Adds to `style` what the rules declare for the element, and returns its children's ancestry.
  Ancestry apply(const Selectable& element, const Ancestry& ancestry, Style& style);

 private:
  /// The part of a selector that speaks of one element.
  struct Step {
    std::string tag;
    std::string id;
    std::vector<std::string> classes;
    /// The bit of the steps before it, if any, and whether the parent must have it.
    std::uint64_t follows = 0;
    bool follows_parent = false;
    /// Its own bit; or 0 for a last step, which has a style.
    std::uint64_t gives = 0;
    std::size_t style = 0;
    Priority priority = 0;
    bool in_doubt = false;
  };

  static Step take_step(std::string_view& selector);
  void read_rules(std::string_view css, bool in_doubt, int depth);
  void add_rule(std::string_view selectors, std::string_view declarations, bool in_doubt);
  bool add_selector(std::string_view selector);
  void add_step(Step step);
  bool matches(const Step& step, const Selectable& element, const Ancestry& ancestry);

  std::vector<Step> steps_;
  std::vector<Style> styles_;
  /// Each step under its id, else its first class, else its tag.
  StringTable<std::vector<std::uint32_t>> by_name_;
  StringMap<std::uint64_t> bit_of_start_;
  /// Each element earns some, so that time stays linear.
  std::int64_t work_left_ = 100'000;
  bool in_nested_rule_ = false;
  bool overwhelmed_ = false;
};

}  // namespace riddle
