// The machine's users and groups. Failures throw Error.
#pragma once

#include <sys/types.h>

#include <string>

namespace riddle {

struct User {
  std::string name;
  uid_t id;
  gid_t group;
};

User find_user(const std::string& name);
User find_user(uid_t id);
gid_t find_group(const std::string& name);

/// Makes the whole process that user, with the user's groups, for good.
void become(const User& user);

/// As `become`, but the process keeps root's right to read any file, and no other. Call it before
/// any thread starts.
void become_reader_of_all(const User& user);

}  // namespace riddle
