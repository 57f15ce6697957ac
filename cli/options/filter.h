// The rules that a command applies to stored mail.
#pragma once

#include "config/site_rules.h"
#include "rules/match/classify.h"

namespace riddle {

/// Settings with their rules compiled, for stored mail. Throws Error.
struct Filter {
  Filter(Settings its_settings, const Envelope& envelope)
      : settings(std::move(its_settings)),
        reading{settings.parser, envelope},
        matcher(load_site_rules(settings)) {}

  Scan scan(std::string_view message) const { return scan_message(matcher, message, reading); }

  Settings settings;
  Reading reading;
  Matcher matcher;
};

}  // namespace riddle
