// A connection to Redis or Valkey. Every wait is bounded.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "config/fleet_settings.h"

namespace riddle {

/// After one of these, the connection is of no more use. It never quotes the password.
class RedisError : public Error {
 public:
  using Error::Error;
};

class Redis {
 public:
  /// Connects and logs in. The password is read now, so that a new one needs no restart.
  explicit Redis(const FleetSettings& fleet);
  ~Redis();

  /// The strings of the reply: one, or each of a list. Nil is empty, and a number is its digits.
  std::vector<std::string> ask(std::initializer_list<std::string_view> command);

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace riddle
