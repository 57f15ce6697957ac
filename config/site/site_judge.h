// A site's rules, policies and sender lists, applied to stored mail for any recipient.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/site/policies.h"
#include "rules/match/classify.h"

namespace riddle {

/// Immutable, and safe to share between threads.
class SiteJudge {
 public:
  /// It points into the judge.
  struct Result : Judged {
    const Policy* policy;
  };

  /// A sender list with faults counts with its sound lines. Throws Error, as a Matcher does.
  SiteJudge(const Settings& settings, std::vector<RuleSet> sets);

  const Matcher& matcher() const { return matcher_; }

  /// For the envelope's first recipient, if it has one. Throws LimitExceeded.
  Result judge(std::string_view message, const Envelope& envelope) const;

 private:
  ParserOptions parser_;
  Matcher matcher_;
  Policies policies_;
  SenderLists lists_;
};

/// What Return-Path and Delivered-To say of it.
Envelope envelope_in_headers(std::string_view message);

}  // namespace riddle
