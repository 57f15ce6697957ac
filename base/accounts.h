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
gid_t find_group(const std::string& name);

/// Makes the whole process that user, with the user's groups, for good.
void become(const User& user);

}  // namespace riddle
