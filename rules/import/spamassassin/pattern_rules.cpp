#include "rules/import/spamassassin/pattern_rules.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/byte_fields/spamassassin_headers.h"
#include "rules/import/logic.h"
#include "rules/match/backtracking_regex.h"

namespace riddle {
namespace {

using enum FieldKind;

// As in `From:addr`.
Field header_field(std::string_view text, bool of_parts) {
  const std::vector<std::string_view> words = words_between(text, ":");
  if (words.empty() || !std::ranges::all_of(text, is_graphic)) fail("it names no header");
  const std::string_view modifier = words.size() > 1 ? words[1] : "";
  const std::string name = lower(words.front());
  const bool is_known = modifier.empty() || modifier == "raw" ||
                        (!of_parts && (modifier == "addr" || modifier == "name"));
  const bool is_real =
      is_pseudo_header_in_capitals(name) && std::ranges::any_of(words.front(), is_lower);
  const bool is_made_up = (of_parts && is_pseudo_header(name)) || name == "x-relay-countries" ||
                          name == "x-languages" || name == "x-asn";
  if (!is_known || words.size() > 2 || is_real || is_made_up)
    fail("riddle has no counterpart of {}", in_quotes(text));
  if (of_parts) return {modifier.empty() ? sa_mimeheader : sa_mimeheader_raw, name};
  if (modifier == "addr" || modifier == "name")
    return {modifier == "addr" ? sa_header_addr : sa_header_name, name};
  return {modifier.empty() || name == "envelopefrom" || name.starts_with("x-spam-relays-")
              ? sa_header
              : sa_header_raw,
          name};
}

CfTest test_existence(std::string_view name) {
  // Unlike the other field, this one has no pseudo-headers.
  if (lower(name) == "messageid" && name != "MESSAGEID")
    return {existence_of({header, lower(name)})};
  return {existence_of(header_field(name, false))};
}

ForeignRegex regex_of(const PatternRule& rule, std::string_view text, const ReplaceTags& tags) {
  ForeignRegex regex = parse_perl_regex(text);
  regex.body = pcre_form_of(tags.expand(rule.name, regex.body));
  return regex;
}

CfTest test_field(const Field& field, const ForeignRegex& regex, bool is_multiple) {
  Condition condition = condition_of(field, regex, is_multiple);
  return {expression_of(condition), condition};
}

// Removes `[if-unset: TEXT]` from the end, and returns the text.
std::string_view take_if_unset(std::string_view& text) {
  constexpr std::string_view kMark = "[if-unset:";
  const std::size_t at = text.find(kMark);
  if (at == std::string_view::npos || at == 0 || !is_space(text[at - 1]) || !text.ends_with(']'))
    return {};
  const std::string_view unset =
      trim(text.substr(at + kMark.size(), text.size() - at - kMark.size() - 1));
  text = trim(text.substr(0, at));
  return unset;
}

CfTest test_header(const PatternRule& rule, const ReplaceTags& tags) {
  std::string_view text = rule.definition;
  if (text.starts_with("exists:")) return test_existence(trim(text.substr(7)));
  const std::size_t sign = std::min(text.find("=~"), text.find("!~"));
  if (sign == std::string_view::npos) fail("it has neither =~ nor !~");
  const bool of_parts = rule.keyword == "mimeheader";
  const Field field = header_field(trim(text.substr(0, sign)), of_parts);
  const bool is_negated = text[sign] == '!';
  text = trim(text.substr(sign + 2));
  const std::string_view unset = take_if_unset(text);
  const ForeignRegex regex = regex_of(rule, text, tags);

  if (of_parts && rule.is_multiple) fail("SpamAssassin counts in one part only, and riddle in all");
  CfTest test = test_field(field, regex, rule.is_multiple);
  // A header that is missing is matched as that text.
  if (BacktrackingRegex(regex.text(), RegexInput::bytes).search(unset).matches > 0) {
    if (of_parts) fail("it matches a part that lacks the header, which riddle cannot tell");
    test.holds = any_of({test.holds, opposite_of(existence_of(field))});
  }
  if (!is_negated) return test;
  return {.holds = opposite_of(test.holds),
          .shortfall =
              of_parts ? "it holds if no part matches, where SpamAssassin 4.0.1 lets it always hit"
                       : ""};
}

}  // namespace

CfTest translate_pattern_rule(const PatternRule& rule, const ReplaceTags& tags) {
  if (rule.keyword == "header" || rule.keyword == "mimeheader") return test_header(rule, tags);
  FieldKind kind = rule.has_no_subject ? sa_body_nosubject : sa_body;
  if (rule.keyword != "body")
    kind = rule.keyword == "uri" ? sa_uri : rule.keyword == "full" ? sa_full : sa_rawbody;
  return test_field({kind}, regex_of(rule, rule.definition, tags), rule.is_multiple);
}

}  // namespace riddle
