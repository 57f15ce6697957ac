// A rule's regex: its delimiters and flags, ReplaceTags' tags, and where Perl and PCRE2 differ.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "rules/import/foreign_regex.h"
#include "rules/import/spamassassin/cf_reader.h"

namespace riddle {

/// `/…/i` or `m{…}i`. Throws Error.
ForeignRegex parse_perl_regex(std::string_view text);

/// SpamAssassin 3 saw Latin-1 mail as it came, and version 4 sees it in UTF-8. So a byte that was
/// typed in Latin-1 gets both forms. Throws Error for what only Perl can match.
std::string pcre_form_of(std::string_view regex);

class ReplaceTags {
 public:
  /// Whether the line is one of that plugin's. Throws Error.
  bool take(const CfLine& line);
  /// As it is, unless `rule` is among the `replace_rules`. Throws Error.
  std::string expand(const std::string& rule, std::string regex) const;

 private:
  std::string expand_once(std::string regex) const;
  std::string take_modifier(std::string& regex, const std::string& kind) const;

  std::string start_ = "<";
  std::string end_ = ">";
  /// By keyword and name, as in `replace_tag A`.
  std::map<std::string, std::string> texts_;
  std::set<std::string> rules_;
};

}  // namespace riddle
