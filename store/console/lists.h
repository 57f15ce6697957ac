// The sender lists and the vetoes that the console keeps. One writer at a time; failures throw
// Error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/console_settings.h"

namespace riddle {

constexpr std::string_view kAllowList = "allow";
constexpr std::string_view kBlockList = "block";

/// Names are as `plain_list_name` gives them.
struct SenderEntry {
  std::string owner;
  std::string sender;
  /// `allow`, `block`, or empty for neither.
  std::string list;
};

/// By owner.
std::vector<SenderEntry> read_sender_entries(const ConsolePaths& paths);
/// The owner's list that has the sender; empty if neither has.
std::string list_with(const ConsolePaths& paths, const std::string& owner,
                      const std::string& sender);
/// Takes the sender off the owner's other list.
void store_sender_entry(const ConsolePaths& paths, const SenderEntry& entry);

bool has_veto(const ConsolePaths& paths, const std::string& id);
void store_veto(const ConsolePaths& paths, const std::string& id, bool is_vetoed);

}  // namespace riddle
