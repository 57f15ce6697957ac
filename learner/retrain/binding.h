// Makes learned rules give each marked message its label, and finds where that is not enough.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "config/settings.h"
#include "rules/rule.h"
#include "store/marks/marks.h"

namespace riddle {

struct MarksKept {
  std::size_t marks = 0;
  std::size_t narrow_rules = 0;
  /// A sentence for each mark that the site's rules do not honour, with the reason.
  std::vector<std::string> not_honoured;
};

/// Puts a narrow rule first for each message that `learned` gets wrong or nearly so, in place of
/// any from before. Those whose ids are in `too_wide` also test the Message-ID.
void add_narrow_rules(const Settings& settings, std::span<const Mark> marks,
                      const std::set<std::string>& too_wide, unsigned threads, RuleSet& learned);

/// Judges each message as the daemon would, with `learned` for the learned file.
MarksKept check_marks(const Settings& settings, std::span<const Mark> marks, const RuleSet& learned,
                      unsigned threads);

}  // namespace riddle
