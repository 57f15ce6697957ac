// What the checks of Postfix and of Sendmail share: finding riddle among an MTA's milters.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "console/doctor/checks.h"

namespace riddle {

/// Whether an MTA that connects to `spelled` reaches `ours`. Its unix sockets lie under `root`.
bool leads_to(std::string_view spelled, const SocketAddress& ours,
              const std::filesystem::path& root, bool is_chrooted);

bool may_be_proxied(const Settings& settings);
void note_other_milters(std::string_view mta, const std::string& fix, const CheckReport& report);

/// For an MTA in whose list riddle comes first.
void check_trust_without_earlier_milter(const Settings& settings, const CheckReport& report);

}  // namespace riddle
