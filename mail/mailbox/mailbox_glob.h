// The files and folders that the path of a mailbox stands for.
#pragma once

#include <string>
#include <vector>

namespace riddle {

struct GlobMatches {
  std::vector<std::string> paths;
  /// For each folder on the way that could not be looked into, its name and why.
  std::vector<std::string> failures;
  /// False if the path was taken as it is spelled.
  bool by_wildcard = false;
};

/// A folder's name may be given as a mail client shows it.
GlobMatches expand_mailbox_path(const std::string& path);

}  // namespace riddle
