#include "store/console/lists.h"

#include <unistd.h>

#include <algorithm>

#include "base/files.h"
#include "base/strings.h"
#include "rules/file/list_file.h"
#include "rules/file/sender_list_loader.h"
#include "store/record.h"

namespace riddle {
namespace {

std::vector<std::string> lines_of_list(const std::string& path) {
  return is_missing(path) ? std::vector<std::string>() : read_list_file(path, path).entries;
}

bool has_line(const std::string& path, const std::string& line) {
  return std::ranges::count(lines_of_list(path), line) != 0;
}

void set_line(const std::string& path, const std::string& line, bool is_present) {
  std::vector<std::string> lines = lines_of_list(path);
  if ((std::erase(lines, line) != 0) == is_present) return;
  if (is_present) lines.push_back(line);
  if (!lines.empty()) {
    replace_file(path, "# Written by riddle's console.\n" + join(lines, "\n") + "\n",
                 kPrivateFileMode);
  } else if (::unlink(path.c_str()) != 0) {
    fail_errno(path, "cannot remove");
  }
}

std::string path_of_list(const ConsolePaths& paths, const std::string& owner,
                         std::string_view list) {
  return fmt::format("{}/{}.{}", paths.lists(), owner, list);
}

}  // namespace

std::vector<SenderEntry> read_sender_entries(const ConsolePaths& paths) {
  if (is_missing(paths.lists())) return {};
  LoadReport report;
  std::vector<SenderEntry> entries;
  for (const SenderListFile& file : find_sender_lists(paths.lists(), report)) {
    for (std::string& sender : lines_of_list(file.path)) {
      entries.push_back(
          {file.owner, std::move(sender), std::string(file.allows ? kAllowList : kBlockList)});
    }
  }
  report.diagnostics.throw_if_errors();
  return entries;
}

std::string list_with(const ConsolePaths& paths, const std::string& owner,
                      const std::string& sender) {
  for (const std::string_view list : {kBlockList, kAllowList}) {
    if (has_line(path_of_list(paths, owner, list), sender)) return std::string(list);
  }
  return {};
}

void store_sender_entry(const ConsolePaths& paths, const SenderEntry& entry) {
  make_private_folder(paths.lists());
  if (!entry.list.empty())
    set_line(path_of_list(paths, entry.owner, entry.list), entry.sender, true);
  for (const std::string_view list : {kAllowList, kBlockList}) {
    if (list != entry.list) set_line(path_of_list(paths, entry.owner, list), entry.sender, false);
  }
}

bool has_veto(const ConsolePaths& paths, const std::string& id) {
  return has_line(paths.vetoes(), id);
}

void store_veto(const ConsolePaths& paths, const std::string& id, bool is_vetoed) {
  set_line(paths.vetoes(), id, is_vetoed);
}

}  // namespace riddle
