#include "mail/mailbox/mailbox_glob.h"

#include <fcntl.h>
#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "base/error.h"
#include "base/files.h"
#include "mail/mailbox/folder_names.h"

namespace riddle {
namespace {

constexpr std::string_view kGlobMarks = "*?[{";

std::vector<std::string> glob_paths(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): mailboxes are found before threads start.
  if (::glob(pattern.c_str(), GLOB_BRACE | GLOB_TILDE, nullptr, &found) == 0) {
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  ::globfree(&found);
  std::erase_if(paths, [](std::string_view path) {
    if (path.ends_with('/')) path.remove_suffix(1);
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return name == "." || name == "..";
  });
  return paths;
}

// glob passes over these without a word.
std::vector<std::string> closed_folders_on(const std::string& pattern) {
  std::vector<std::string> failures;
  for (std::size_t slash = pattern.find('/', 1); slash < pattern.size() - 1;
       slash = pattern.find('/', slash + 1)) {
    const std::string next = pattern.substr(slash + 1, pattern.find('/', slash + 1) - slash - 1);
    const int needed = next.find_first_of(kGlobMarks) == std::string::npos ? O_PATH : O_RDONLY;
    for (const std::string& folder : glob_paths(pattern.substr(0, slash))) {
      const Descriptor inside(::open((folder + "/.").c_str(), needed | O_CLOEXEC));
      if (inside.get() >= 0 || errno == ENOTDIR || errno == ENOENT) continue;
      failures.push_back(
          to_string(Fault{folder, {}, "cannot enter: " + std::generic_category().message(errno)}));
    }
  }
  return failures;
}

// The folders above a mailbox have their names as they are, so any last few may be in IMAP's form.
std::vector<std::string> spellings_of_path(const std::string& path) {
  std::vector<std::string> spellings{path};
  for (std::size_t start = path.size(); start-- > 0;) {
    if (start > 0 && path[start - 1] != '/') continue;
    std::string stored = path.substr(0, start) + as_stored_by_imap(path.substr(start));
    if (stored != spellings.back()) spellings.push_back(std::move(stored));
  }
  return spellings;
}

}  // namespace

GlobMatches expand_mailbox_path(const std::string& path) {
  const bool has_marks = path.find_first_of(kGlobMarks) != std::string::npos;
  // Behind a closed folder, a pattern cannot be told from a name.
  const auto is_there = [&](const std::string& one) {
    std::error_code ignored;
    return has_marks ? std::filesystem::exists(one, ignored) : !is_missing(one);
  };
  if (path == "-") return {{path}};
  const std::vector<std::string> spellings = spellings_of_path(path);
  for (const std::string& spelling : spellings) {
    if (is_there(spelling)) return {{spelling}};
  }
  GlobMatches matches{{}, closed_folders_on(path), true};
  for (const std::string& spelling : spellings) {
    std::ranges::move(glob_paths(spelling), std::back_inserter(matches.paths));
  }
  return matches;
}

}  // namespace riddle
