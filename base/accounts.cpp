#include "base/accounts.h"

#include <grp.h>
#include <linux/capability.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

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

User find_user(uid_t id) {
  passwd entry{};
  passwd* found = nullptr;
  std::string storage(kEntryBytes, '\0');
  ::getpwuid_r(id, &entry, storage.data(), storage.size(), &found);
  if (found == nullptr) fail("there is no user with the number {}", id);
  return {entry.pw_name, id, entry.pw_gid};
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

void become_reader_of_all(const User& user) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> held{};
  std::array<__user_cap_data_struct, 2> kept{};
  ::syscall(SYS_capget, &header, held.data());
  // In a container root may lack it.
  kept[0].permitted = kept[0].effective = held[0].permitted & CAP_TO_MASK(CAP_DAC_READ_SEARCH);
  ::prctl(PR_SET_KEEPCAPS, 1);
  become(user);
  if (::syscall(SYS_capset, &header, kept.data()) != 0) fail_errno("root", "cannot give up rights");
}

}  // namespace riddle
