// A verdict's reasons as a picture: its points on a scale, and a bar for each rule.
#pragma once

#include "config/site/site_judge.h"
#include "console/http/templates.h"
#include "store/journal/entry.h"

namespace riddle::web {

/// For `reasons.html`. The bars add up to the points, and the thresholds are today's.
View reason_chart(const GivenVerdict& verdict, const Settings& settings);

/// What the journal would keep if the message came now. Throws LimitExceeded.
GivenVerdict verdict_today(const SiteJudge& site, const Settings& settings,
                           std::string_view message, const Envelope& envelope);

/// `ham` or `spam` for the side that it speaks for, and else `other`.
std::string_view side_of(const TriggeredRule& rule);

}  // namespace riddle::web
