#include "rules/import/postfix/posix_regex.h"

#include "base/error.h"
#include "base/strings.h"

namespace riddle {
namespace {

// Inside brackets a backslash is itself.
std::string take_brackets(std::string_view& regex, bool minds_lines) {
  const bool is_negated = regex.starts_with("[^");
  std::string perl(regex.substr(0, is_negated ? 2 : 1));
  regex.remove_prefix(perl.size());
  for (bool is_first = true; is_first || !regex.starts_with(']'); is_first = false) {
    if (regex.empty()) fail("its pattern has a [ that is never closed");
    const std::size_t name_end = regex.starts_with("[:") ? regex.find(":]") : std::string::npos;
    const std::string_view item = regex.substr(0, name_end == std::string::npos ? 1 : name_end + 2);
    perl.append(item == "\\" ? "\\" : "").append(item);
    regex.remove_prefix(item.size());
  }
  regex.remove_prefix(1);
  return is_negated && minds_lines ? "(?:(?!\\n)" + perl + "])" : perl + "]";
}

std::string escape_in_perl(char c) {
  if (c == '<') return "\\b(?=\\w)";
  if (c == '>') return "\\b(?<=\\w)";
  if (c == '`') return "\\A";
  if (c == '\'') return "\\z";
  const bool is_just_letter = c == '0' || (is_alpha(c) && !is_one_of(c, "wWsSbB"));
  return is_just_letter ? std::string{c} : std::string{'\\', c};
}

}  // namespace

std::string perl_form_of(std::string_view regex, PosixSyntax syntax) {
  std::string perl;
  std::string last;
  while (!regex.empty()) {
    std::string item;
    if (regex.starts_with('[')) {
      item = take_brackets(regex, syntax.minds_lines);
    } else {
      const bool is_escape = regex.starts_with('\\') && regex.size() > 1;
      const char c = regex[is_escape ? 1 : 0];
      regex.remove_prefix(is_escape ? 2 : 1);
      // In a basic regex these are operators only after a backslash.
      const bool is_swapped = !syntax.is_extended && is_one_of(c, "(){}|+?");
      item = is_escape != is_swapped ? escape_in_perl(c) : std::string{c};
    }
    if (last == "(" && item == "?") fail("its pattern has \"(?\", which only a pcre table takes");
    // A second repeat repeats the first, where Perl would take it for a kind of greed.
    const auto is_repeat = [](const std::string& one) {
      return one == "*" || one == "+" || one == "?";
    };
    if (is_repeat(last) && is_repeat(item)) {
      perl.pop_back();
      if (item != last) item = "*";
    }
    perl += last = item;
  }
  return perl;
}

}  // namespace riddle
