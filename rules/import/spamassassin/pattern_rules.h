// The rules that match a regex: header, mimeheader, body, rawbody, full and uri.
#pragma once

#include <string>
#include <string_view>

#include "rules/import/spamassassin/cf_test.h"
#include "rules/import/spamassassin/perl_regex.h"

namespace riddle {

struct PatternRule {
  std::string name;
  std::string_view keyword;
  /// What follows the name.
  std::string_view definition;
  bool is_multiple = false;
  bool has_no_subject = false;
};

/// Throws Error with the reason why it cannot be carried over.
CfTest translate_pattern_rule(const PatternRule& rule, const ReplaceTags& tags);

}  // namespace riddle
