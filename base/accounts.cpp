#include "base/accounts.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "base/error.h"
#include "base/strings.h"

namespace riddle {
namespace {

// A group's entry lists all its members.
constexpr std::size_t kEntryBytes = 1 << 20;

}  // namespace

User find_user(const std::string& name) {
  passwd entry{};
  passwd* found = nullptr;
  std::string storage(kEntryBytes, '\0');
  ::getpwnam_r(name.c_str(), &entry, storage.data(), storage.size(), &found);
  if (found == nullptr) fail("there is no user named {}", in_quotes(name));
  return {name, entry.pw_uid, entry.pw_gid};
}

gid_t find_group(const std::string& name) {
  group entry{};
  group* found = nullptr;
  std::string storage(kEntryBytes, '\0');
  ::getgrnam_r(name.c_str(), &entry, storage.data(), storage.size(), &found);
  if (found == nullptr) fail("there is no group named {}", in_quotes(name));
  return entry.gr_gid;
}

void become(const User& user) {
  if (::geteuid() == user.id) return;
  if (::initgroups(user.name.c_str(), user.group) != 0 || ::setgid(user.group) != 0 ||
      ::setuid(user.id) != 0) {
    fail_errno(user.name, "cannot become this user");
  }
}

}  // namespace riddle
