// The rules on DNS lists, SPF, DKIM and DMARC that riddle has a counterpart of.
#pragma once

#include <map>
#include <string>

#include "rules/import/spamassassin/cf_settings.h"
#include "rules/import/spamassassin/cf_test.h"

namespace riddle {

class NetworkRules {
 public:
  /// Whether the line defines a list of links' domains, as `urirhsbl` does.
  bool take(const CfLine& line);
  /// Each call must come here before any is translated, since one may name the zone of another.
  void note(const EvalCall& call);

  static bool knows(const EvalCall& call);
  /// Adds any DNS list to `settings`. Throws Error.
  CfTest translate(const std::string& rule, const EvalCall& call, CfSettings& settings) const;

 private:
  CfTest test_list(const std::string& rule, const EvalCall& call, CfSettings& settings) const;

  /// By rule.
  std::map<std::string, std::string> link_lists_;
  /// By the name that SpamAssassin calls a set.
  std::map<std::string, EvalCall> sets_;
};

}  // namespace riddle
