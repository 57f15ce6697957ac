// Who may write to the state folder, and one process at a time.
#pragma once

#include <optional>
#include <string>

#include "base/accounts.h"
#include "base/files.h"

namespace riddle {

/// The right to change the learned rules and their history. It ends with the process, however that
/// ends.
class StateLock {
 public:
  /// Makes the folder if it is missing. Throws Error if another process has the lock.
  explicit StateLock(const std::string& folder);

 private:
  Descriptor folder_;
};

/// Whom the daemon runs as: `user`, or else the owner of the folder. Nothing if that is root.
std::optional<User> owner_of_state(const std::string& folder, const std::string& user);

/// Run by root, makes a missing folder for that user, and returns the user.
std::optional<User> make_state_folder(const std::string& folder, const std::string& user);

/// Run by root, the process becomes that user, so that the daemon can read what it writes. It may
/// still read every file. Call it before any thread starts.
void act_as_owner(const std::string& folder, const std::string& user);

/// Run by root, the process has only that user's rights, but a program that it starts has root's.
void borrow_owners_rights(const std::string& folder, const std::string& user);

}  // namespace riddle
