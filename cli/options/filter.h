// The rules that a command applies to stored mail.
#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "config/site/policies.h"
#include "config/site/site_rules.h"
#include "rules/match/classify.h"

namespace riddle {

/// The policy that an envelope takes, with its rules compiled. Throws Error.
struct Filter {
  /// `recipient` is one of the envelope's. It may be left out unless `filters_for` gives several.
  Filter(const Settings& its_settings, const Envelope& envelope, const std::string& recipient = "");

  Judged judge(std::string_view message) const { return judge_message(matcher, message, reading); }
  bool uses_points() const { return riddle::uses_points(policy, matcher); }

  Policy policy;
  /// Earlier ones that a fuller envelope might take.
  std::vector<std::string> undecided_policies;
  /// With the policy's rule files, and no others.
  Settings settings;
  /// Only the recipient's.
  SenderLists sender_lists;
  Reading reading;
  Matcher matcher;

 private:
  Filter(const Settings& its_settings, Reading its_reading, const std::string& path,
         const Policies& policies);
};

/// One for each recipient if policies or sender lists may tell several apart, and else one for all.
std::deque<Filter> filters_for(const Settings& settings, const Envelope& envelope);

}  // namespace riddle
