// Reads a folder of allow and block lists.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/file/rule_loader.h"
#include "rules/sender_lists.h"

namespace riddle {

/// Whether a file is named as `alice@example.org.allow` and `example.org.block` are.
bool is_sender_list_name(std::string_view name);

/// With a suffix, it must fit into the name of a file.
constexpr std::size_t kMaxListNameBytes = 200;

/// An address or a domain in comparable form, which means just itself as a list's line or as the
/// name of its file. Throws Error for any other text, such as an address with wildcards.
std::string plain_list_name(std::string_view name);

struct SenderListFile {
  std::string path;
  /// An address or a domain, in comparable form.
  std::string owner;
  bool allows = false;
};

/// Warns of files with other names. Of the lists, only those that are links are added to the
/// report's files. An empty path gives none.
std::vector<SenderListFile> find_sender_lists(const std::string& folder, LoadReport& report);

/// After an error, the result has the lines that are sound.
SenderList read_sender_list(const SenderListFile& file, Diagnostics& diagnostics);
SenderLists read_sender_lists(std::span<const SenderListFile> files, Diagnostics& diagnostics);

}  // namespace riddle
