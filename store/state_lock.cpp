#include "store/state_lock.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

namespace riddle {

StateLock::StateLock(const std::string& folder) {
  make_private_folder(folder);
  folder_ = open_for_reading(folder);
  if (::flock(folder_.get(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno != EWOULDBLOCK) fail_errno(folder, "cannot lock");
  fail_at(folder,
          "another retraining, rollback or publication is running; try again when it has ended");
}

std::optional<User> owner_of_state(const std::string& folder, const std::string& user) {
  if (!user.empty()) return find_user(user);
  struct stat existing{};
  if (::stat(folder.c_str(), &existing) != 0 || existing.st_uid == 0) return std::nullopt;
  return find_user(existing.st_uid);
}

std::optional<User> make_state_folder(const std::string& folder, const std::string& user) {
  std::optional<User> owner = ::geteuid() == 0 ? owner_of_state(folder, user) : std::nullopt;
  if (owner && is_missing(folder)) {
    make_private_folder(folder);
    if (::lchown(folder.c_str(), owner->id, owner->group) != 0) {
      fail_errno(folder, "cannot set the owner");
    }
  }
  return owner;
}

void act_as_owner(const std::string& folder, const std::string& user) {
  if (const std::optional<User> owner = make_state_folder(folder, user))
    become_reader_of_all(*owner);
}

void borrow_owners_rights(const std::string& folder, const std::string& user) {
  const std::optional<User> owner = ::geteuid() == 0 ? owner_of_state(folder, user) : std::nullopt;
  if (owner && (::setegid(owner->group) != 0 || ::seteuid(owner->id) != 0))
    fail_errno(owner->name, "cannot become this user");
}

}  // namespace riddle
