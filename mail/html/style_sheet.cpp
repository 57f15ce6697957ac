#include "mail/html/style_sheet.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "mail/html/css_syntax.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxSteps = 1 << 13;
constexpr std::size_t kMaxSelectorBytes = 1024;
constexpr int kMaxRuleDepth = 4;
constexpr std::int64_t kWorkForEachElement = 64;

// A priority holds the specificity above the step's number.
constexpr Priority kForTag = kMaxSteps;
constexpr Priority kForClass = kForTag << 5;
constexpr Priority kForId = kForClass << 5;
constexpr Priority kMostSpecific = kForId << 5;

constexpr ByteSet kInCssName([](char c) {
  return is_alnum(c) || c == '-' || c == '_' || !is_ascii(c);
});
constexpr ByteSet kInClassName([](char c) { return !is_space(c); });

enum class Audience : std::uint8_t { all, some, none };

Audience audience_of(std::string_view media) {
  const std::string query = lower(trim(media));
  if (query.empty() || query == "all" || query == "screen" || query == "only screen")
    return Audience::all;
  return query == "print" ? Audience::none : Audience::some;
}

std::string take_css_name(std::string_view& text) {
  std::string name;
  while (true) {
    const std::size_t length = kInCssName.span(text);
    name += text.substr(0, length);
    text.remove_prefix(length);
    if (text.size() < 2 || text.front() != '\\' || hex_value(text[1]) >= 0) return name;
    name += text[1];
    text.remove_prefix(2);
  }
}

// Removes what `text` has up to `close`, and that too. It starts with the opening bracket.
std::string_view take_bracketed(std::string_view& text, char close) {
  const std::string_view inner = text.substr(1, find_in_css(text.substr(1), close));
  text.remove_prefix(std::min(inner.size() + 2, text.size()));
  return inner;
}

// These are for a moment, or for something other than the element's text.
bool is_passing(std::string_view selector) {
  const std::string text = lower(selector);
  return !contains(text, "(") &&
         std::ranges::any_of(
             std::array{":hover", ":active", ":focus", ":visited", ":before", ":after"},
             [&](const char* state) { return contains(text, state); });
}

template <class Visit>
void for_each_class(std::string_view classes, const Visit& visit) {
  while (!(classes = trim(classes)).empty()) {
    const std::size_t length = kInClassName.span(classes);
    visit(classes.substr(0, length));
    classes.remove_prefix(length);
  }
}

}  // namespace

void StyleSheet::add(std::string_view css, std::string_view media) {
  const Audience audience = audience_of(media);
  if (audience != Audience::none)
    read_rules(without_css_comments(css), audience == Audience::some, 0);
}

void StyleSheet::read_rules(std::string_view css, bool in_doubt, int depth) {
  overwhelmed_ |= depth > kMaxRuleDepth;
  while (!overwhelmed_ && !(css = trim(css)).empty()) {
    if (css.starts_with("<!--") || css.starts_with("-->")) {
      css.remove_prefix(css.front() == '<' ? 4 : 3);
      continue;
    }
    std::string_view prelude = css.substr(0, find_in_css(css, '{'));
    css.remove_prefix(prelude.size());
    if (css.empty()) return;
    const std::string_view block = take_bracketed(css, '}');
    // Statements such as @import end at a semicolon.
    while (prelude.starts_with('@') && find_in_css(prelude, ';') < prelude.size()) {
      prelude = trim(prelude.substr(find_in_css(prelude, ';') + 1));
    }
    if (!prelude.starts_with('@')) {
      add_rule(prelude, block, in_doubt);
      continue;
    }
    prelude.remove_prefix(1);
    const bool is_media = lower(take_css_name(prelude)) == "media";
    const Audience audience = is_media ? audience_of(prelude) : Audience::some;
    if (audience != Audience::none)
      read_rules(block, in_doubt || audience == Audience::some, depth + 1);
  }
}

void StyleSheet::add_rule(std::string_view selectors, std::string_view declarations,
                          bool in_doubt) {
  // A rule inside a rule. After a lost closing brace, the rest of a sheet is that too.
  if (const std::size_t inner = find_in_css(declarations, '{'); inner < declarations.size()) {
    overwhelmed_ |= in_nested_rule_;
    const std::size_t start = declarations.substr(0, inner).rfind(';') + 1;
    if (!std::exchange(in_nested_rule_, true)) read_rules(declarations.substr(start), true, 0);
    in_nested_rule_ = false;
    declarations = declarations.substr(0, start);
  }
  Style style;
  style.read(declarations, 0);
  if (style.empty()) return;
  styles_.push_back(style);
  const std::size_t first = steps_.size();
  while (!selectors.empty() && !overwhelmed_) {
    const std::string_view selector = selectors.substr(0, find_in_css(selectors, ','));
    selectors.remove_prefix(selector.size());
    // One selector that a browser refuses spoils the whole rule.
    in_doubt |= !add_selector(trim(selector)) || trim(selectors) == ",";
    selectors.remove_prefix(selectors.empty() ? 0 : 1);
  }
  for (std::size_t i = first; i < steps_.size(); ++i) steps_[i].in_doubt |= in_doubt;
}

// False unless it was understood.
bool StyleSheet::add_selector(std::string_view selector) {
  overwhelmed_ |= selector.size() > kMaxSelectorBytes;
  if (selector.empty() || overwhelmed_ || is_passing(selector)) return false;
  const std::string_view whole = selector;
  Step before;
  while (true) {
    Step step = take_step(selector);
    step.follows = before.gives;
    step.follows_parent = before.follows_parent;
    step.priority += before.priority;
    step.in_doubt |= before.in_doubt;
    const std::string_view start = whole.substr(0, whole.size() - selector.size());
    selector = trim(selector);
    if (selector.empty()) {
      const bool understood = !step.in_doubt;
      step.style = styles_.size() - 1;
      step.priority = kOfSheet +
                      (understood ? std::min(step.priority, kMostSpecific) : kMostSpecific) +
                      static_cast<Priority>(steps_.size());
      add_step(std::move(step));
      return understood;
    }
    const char combinator = is_one_of(selector.front(), ">+~") ? selector.front() : ' ';
    if (combinator != ' ') selector = trim(selector.substr(1));
    before = {
        .follows_parent = combinator == '>', .priority = step.priority, .in_doubt = step.in_doubt};
    // Siblings are not followed, nor more starts than there are bits.
    if (is_one_of(combinator, "+~") ||
        (bit_of_start_.size() == 64 && !bit_of_start_.contains(start))) {
      before.in_doubt = true;
      continue;
    }
    const auto [known, is_new] = bit_of_start_.emplace(start, 0);
    if (is_new) known->second = std::uint64_t{1} << (bit_of_start_.size() - 1);
    before.gives = step.gives = known->second;
    if (is_new) add_step(std::move(step));
  }
}

StyleSheet::Step StyleSheet::take_step(std::string_view& selector) {
  Step step{.in_doubt = selector.empty() || is_one_of(selector.front(), ">+~")};
  if (selector.starts_with('*')) {
    selector.remove_prefix(1);
  } else if (step.tag = lower(take_css_name(selector)); !step.tag.empty()) {
    step.priority = kForTag;
  }
  while (!selector.empty() && !is_space(selector.front()) && !is_one_of(selector.front(), ">+~")) {
    char mark = selector.front();
    std::string name;
    if (mark == '[') {
      // Newsletters write `td[class=x]` for `td.x`.
      std::string test(take_bracketed(selector, ']'));
      std::erase_if(test, [](char c) { return is_one_of(c, "\"'~"); });
      name = trim(std::string_view(test).substr(test.find('=') + 1));
      name.resize(kInClassName.span(name));
      mark = test.starts_with("class=") ? '.' : (test.starts_with("id=") ? '#' : mark);
      step.in_doubt = true;
    } else if (mark == '(') {
      take_bracketed(selector, ')');
    } else {
      selector.remove_prefix(1);
      name = take_css_name(selector);
    }
    const bool is_whole = !name.empty() && !selector.starts_with('\\');
    if (mark == '.' && is_whole) step.classes.push_back(name);
    if (mark == '#' && is_whole) {
      step.in_doubt |= !step.id.empty();
      step.id = name;
    }
    step.priority += mark == '#' ? kForId : kForClass;
    const bool is_link = mark == ':' && name == "link";
    step.in_doubt |=
        !is_whole || is_digit(name.front()) || (mark != '.' && mark != '#' && !is_link);
  }
  return step;
}

void StyleSheet::add_step(Step step) {
  overwhelmed_ |= steps_.size() + 1 == kMaxSteps;
  const std::string& name =
      !step.id.empty() ? step.id : (step.classes.empty() ? step.tag : step.classes.front());
  by_name_[lower(name)].push_back(static_cast<std::uint32_t>(steps_.size()));
  steps_.push_back(std::move(step));
}

bool StyleSheet::matches(const Step& step, const Selectable& element, const Ancestry& ancestry) {
  const std::uint64_t above = step.follows_parent ? ancestry.by_parent : ancestry.by_any;
  work_left_ -= 1 + static_cast<std::int64_t>(step.classes.size() * element.classes.size() / 32);
  if (work_left_ < 0 || (above & step.follows) != step.follows) return false;
  const auto is_same = [&](std::string_view a, std::string_view b) {
    return element.in_quirks_mode ? equals_ignoring_case(a, b) : a == b;
  };
  const auto has_class = [&](const std::string& wanted) {
    bool found = false;
    for_each_class(element.classes, [&](std::string_view one) { found |= is_same(one, wanted); });
    return found;
  };
  return (step.tag.empty() || step.tag == element.tag) &&
         (step.id.empty() || is_same(step.id, element.id)) &&
         std::ranges::all_of(step.classes, has_class);
}

Ancestry StyleSheet::apply(const Selectable& element, const Ancestry& ancestry, Style& style) {
  Ancestry inner{0, ancestry.by_any};
  work_left_ += kWorkForEachElement;
  const auto try_steps_under = [&](std::string_view name) {
    const std::vector<std::uint32_t>* steps = by_name_.find(name);
    if (steps == nullptr || work_left_ < 0) return;
    for (const std::uint32_t index : *steps) {
      const Step& step = steps_[index];
      if (!matches(step, element, ancestry)) continue;
      inner.by_parent |= step.gives;
      if (step.gives != 0) continue;
      step.in_doubt ? style.apply_in_doubt(styles_[step.style], step.priority)
                    : style.apply(styles_[step.style], step.priority);
    }
  };
  try_steps_under("");
  try_steps_under(element.tag);
  if (!element.id.empty()) try_steps_under(lower(element.id));
  for_each_class(element.classes, [&](std::string_view name) { try_steps_under(lower(name)); });
  overwhelmed_ |= work_left_ < 0;
  inner.by_any |= inner.by_parent;
  return inner;
}

}  // namespace riddle
