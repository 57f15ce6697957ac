#include "rules/import/postfix/posix_regex.h"

#include <vector>

#include "base/error.h"
#include "base/strings.h"
#include "rules/match/regex_syntax.h"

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

std::string escape_in_perl(char c, bool ignores_case) {
  if (c == '<') return "\\b(?=\\w)";
  if (c == '>') return "\\b(?<=\\w)";
  if (c == '`') return "\\A";
  if (c == '\'') return "\\z";
  if (c != '0' && (!is_alpha(c) || is_one_of(c, "wWsSbB"))) return {'\\', c};
  // GNU compares in capitals then, but leaves an escaped letter as it is.
  return ignores_case && is_lower(c) ? std::string(kNoMatch) : std::string{c};
}

// Removes what follows a `{`.
std::string take_counts(std::string_view& regex, bool is_extended) {
  const std::string_view end = is_extended ? "}" : "\\}";
  const std::string_view counts = regex.substr(0, regex.find(end));
  std::string perl = (counts.starts_with(',') ? "{0" : "{") + std::string(counts) + "}";
  if (counts.size() == regex.size() || !repeats_in(perl))
    fail("Postfix refuses it too, since its {{ starts no count; write \\{{");
  regex.remove_prefix(counts.size() + end.size());
  return perl;
}

std::string take_item(std::string_view& regex, PosixSyntax syntax) {
  if (regex.starts_with('[')) return take_brackets(regex, syntax.minds_lines);
  const bool is_escape = regex.starts_with('\\') && regex.size() > 1;
  const char c = regex[is_escape ? 1 : 0];
  regex.remove_prefix(is_escape ? 2 : 1);
  // In a basic regex these are operators only after a backslash.
  const bool is_swapped = !syntax.is_extended && is_one_of(c, "(){}|+?");
  if (is_escape != is_swapped) return escape_in_perl(c, syntax.ignores_case);
  return c == '{' ? take_counts(regex, syntax.is_extended) : std::string{c};
}

}  // namespace

std::string perl_form_of(std::string_view regex, PosixSyntax syntax) {
  std::string perl;
  std::string last;
  std::vector<std::size_t> open_groups;
  // Where the last thing starts that a repeat could repeat.
  std::size_t atom = 0;
  while (!regex.empty()) {
    const std::string item = take_item(regex, syntax);
    if (last == "(" && item == "?") fail("its pattern has \"(?\", which only a pcre table takes");
    if (item == "(") {
      open_groups.push_back(perl.size());
    } else if (item == ")" && !open_groups.empty()) {
      atom = open_groups.back();
      open_groups.pop_back();
    } else if (!is_repeat(item)) {
      atom = perl.size();
    } else if (last == "*" && item.size() == 1) {
      continue;
    } else if (is_repeat(last)) {
      // It repeats the first repeat, where Perl would take it for a kind of greed.
      perl.insert(atom, "(?:").append(")");
    }
    perl += last = item;
  }
  return perl;
}

}  // namespace riddle
