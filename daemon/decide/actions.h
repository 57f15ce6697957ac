// What each action asks of the MTA, beyond the fate and the tags that its row gives.
#pragma once

#include <optional>
#include <vector>

#include "config/disposition.h"
#include "daemon/decide/outcome.h"
#include "daemon/decide/response.h"

namespace riddle {

struct JudgedMessage {
  const Envelope& envelope;
  /// Null if trouble came first.
  const Verdict* verdict;
  const std::optional<Trouble>& trouble;
};

/// Called at the end of a message that is delivered, but not in a dry run.
void carry_out(const Disposition& disposition, const JudgedMessage& message,
               std::vector<Edit>& edits);

}  // namespace riddle
