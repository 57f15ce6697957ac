// What other rules would have done to a site's mail: the journal's copies, the mailboxes that it
// learns from, and the marks. Nothing is written.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/site/site_judge.h"
#include "rules/action.h"

namespace riddle {

struct BacktestOptions {
  /// The rules whose hits are counted.
  std::vector<const Rule*> watched;
  /// Of the copies, and of each label; the newest are taken.
  std::size_t max_messages = 0;
  unsigned threads = 1;
};

struct Backtest {
  struct Counts {
    std::size_t messages = 0;
    /// A watched rule triggers on them.
    std::size_t triggered = 0;
    /// Their label or action changes. Of those, how many gain and lose their true label.
    std::size_t changed = 0;
    std::size_t mended = 0;
    std::size_t broken = 0;
  };

  struct Treatment {
    std::string label;
    Action action = Action::tag;

    bool operator==(const Treatment&) const = default;
  };

  /// One that changes, or on which a watched rule triggers. Its text is not printable yet.
  struct Example {
    /// The journal's id, or a file.
    std::string source;
    /// Empty for a copy in the journal.
    std::string truth;
    std::string from;
    std::string subject;
    Treatment before;
    Treatment after;
  };

  Counts kept;
  std::map<std::string, Counts> labelled;
  /// Up to 50, the broken ones first.
  std::vector<Example> examples;
  /// What could not be read.
  std::vector<std::string> warnings;
};

/// The watched rules are those of `after`. Throws Error.
Backtest run_backtest(const Settings& settings, const SiteJudge& before, const SiteJudge& after,
                      const BacktestOptions& options);

}  // namespace riddle
