#include "rules/import/spamassassin/perl_regex.h"

#include <algorithm>

#include "base/strings.h"
#include "rules/import/source_file.h"
#include "rules/match/backtracking_regex.h"
#include "rules/match/regex_syntax.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxExpandedBytes = 1 << 20;
constexpr int kMaxTagsInTags = 6;

std::string with_utf8_forms(std::string_view item) {
  if (is_ascii(item) || item.starts_with("[^")) return std::string(item);
  const BacktrackingRegex regex(std::string(item), RegexInput::bytes);
  std::string forms;
  for (int byte = 0x80; byte <= 0xff; ++byte) {
    const std::string letter(1, static_cast<char>(byte));
    if (regex.search(letter).matches > 0) forms += "|" + as_text(letter);
  }
  return "(?:" + std::string(item) + forms + ")";
}

}  // namespace

ForeignRegex parse_perl_regex(std::string_view text) {
  constexpr std::string_view kOpening = "{([<";
  constexpr std::string_view kClosing = "})]>";
  const std::size_t start = text.starts_with("qr") ? 2 : text.starts_with('m') ? 1 : 0;
  if (start >= text.size() || is_alnum(text[start]) || (start == 0 && text[0] != '/'))
    fail("it has no /pattern/");
  const std::size_t bracket = kOpening.find(text[start]);
  const char closing = bracket == std::string_view::npos ? text[start] : kClosing[bracket];
  const std::size_t end = text.rfind(closing);
  const std::string_view letters = text.substr(std::min(end, text.size() - 1) + 1);
  if (end == start || end == std::string_view::npos || !std::ranges::all_of(letters, is_lower)) {
    fail("its pattern does not end in {} and flags; a # in it must be written \\#",
         in_quotes({&closing, 1}));
  }
  ForeignRegex regex{std::string(text.substr(start + 1, end - start - 1))};
  for (const char letter : letters) {
    if (!is_one_of(letter, "imsxadognp")) fail("riddle has no counterpart of the flag /{}", letter);
    if (is_one_of(letter, "imsx") && !regex.has(letter)) regex.flags += letter;
  }
  return regex;
}

std::string pcre_form_of(std::string_view regex) {
  if (contains(regex, "(?{") || contains(regex, "(??{"))
    fail("it has Perl code, which is never run");
  const bool is_latin_1 = utf8_prefix(regex) < regex.size();
  std::string form;
  for (const std::string_view item : regex_items(regex)) {
    const bool follows_percent = item == "{" && form.ends_with('%');
    if (follows_percent && item.end() != regex.end() && is_upper(*item.end()))
      fail("it uses what another rule captures, as in %{{NAME}}");
    if (item.starts_with("\\Q"))
      fail("SpamAssassin does not take \\Q either; put a \\ before each sign");
    if (item.starts_with("{,")) {
      form.append("{0").append(item.substr(1));
    } else {
      form += is_latin_1 ? with_utf8_forms(item) : std::string(item);
    }
  }
  return form;
}

bool ReplaceTags::take(const CfLine& line) {
  const std::string& keyword = line.keyword;
  std::string_view value = line.value;
  if (keyword == "replace_start" || keyword == "replace_end") {
    if (value.empty()) fail("it has no value");
    (keyword == "replace_start" ? start_ : end_) = value;
  } else if (keyword == "replace_rules") {
    while (!value.empty()) rules_.emplace(take_first_word(value));
  } else if (keyword == "replace_tag" || keyword == "replace_pre" || keyword == "replace_inter" ||
             keyword == "replace_post") {
    const std::string name(take_first_word(value));
    texts_[keyword + " " + name] = value;
  } else {
    return false;
  }
  return true;
}

std::string ReplaceTags::expand(const std::string& rule, std::string regex) const {
  for (int pass = 0; pass < kMaxTagsInTags && rules_.contains(rule); ++pass)
    regex = expand_once(std::move(regex));
  return regex;
}

// Removes a mark such as `<post P2>`, and returns the text that it names.
std::string ReplaceTags::take_modifier(std::string& regex, const std::string& kind) const {
  const std::string opening = start_ + kind + " ";
  const std::size_t begin = regex.find(opening);
  const std::size_t end = regex.find(end_, std::min(begin, regex.size()));
  if (end == std::string::npos || end < begin + opening.size()) return {};
  const std::string name = regex.substr(begin + opening.size(), end - begin - opening.size());
  regex.erase(begin, end + end_.size() - begin);
  const auto found = texts_.find("replace_" + kind + " " + name);
  if (found == texts_.end()) fail("no replace_{} in these files defines {}", kind, in_quotes(name));
  return found->second;
}

std::string ReplaceTags::expand_once(std::string regex) const {
  static constexpr ByteSet kInTagName([](char c) { return is_alnum(c) || c == '_'; });
  const std::string pre = take_modifier(regex, "pre");
  const std::string post = take_modifier(regex, "post");
  const std::string inter = take_modifier(regex, "inter");
  std::string expanded;
  bool follows_tag = false;
  for (std::string_view rest = regex; !rest.empty();) {
    const std::string_view inside = rest.starts_with(start_) ? rest.substr(start_.size()) : "";
    const std::string name(inside.substr(0, kInTagName.span(inside)));
    const bool is_tag = !name.empty() && inside.substr(name.size()).starts_with(end_);
    const auto found = is_tag ? texts_.find("replace_tag " + name) : texts_.end();
    if (found == texts_.end()) {
      // In lower case it is more likely HTML, and after `(?` it names a group.
      if (is_tag && std::ranges::none_of(name, is_lower) && !expanded.ends_with("(?"))
        fail("no replace_tag in these files defines {}", in_quotes(name));
      expanded += rest.front();
      rest.remove_prefix(1);
    } else {
      expanded.append(follows_tag ? inter : "").append(pre).append(found->second).append(post);
      rest = inside.substr(name.size() + end_.size());
    }
    follows_tag = found != texts_.end();
    if (expanded.size() > kMaxExpandedBytes) fail("its tags make it far too long");
  }
  return expanded;
}

}  // namespace riddle
