// Reads a folder of allow and block lists.
#pragma once

#include <string>
#include <string_view>

#include "rules/file/rule_loader.h"
#include "rules/sender_lists.h"

namespace riddle {

/// Whether a file is named as `alice@example.org.allow` and `example.org.block` are.
bool is_sender_list_name(std::string_view name);

/// The result may be used only if no error was reported. Of the lists, only those that are links
/// are added to the report's files. An empty path gives no lists.
SenderLists load_sender_lists(const std::string& folder, LoadReport& report);

}  // namespace riddle
