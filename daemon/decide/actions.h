// What each action asks of the MTA, beyond the fate and the tags that its row gives.
#pragma once

#include <span>
#include <vector>

#include "daemon/decide/response.h"
#include "daemon/decide/settlement.h"

namespace riddle {

/// Called at the end of a message that is delivered, but not in a dry run.
void carry_out(std::span<const Judgement> judgements, const Settlement& settlement,
               std::vector<Edit>& edits);

}  // namespace riddle
