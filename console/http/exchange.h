// An HTTP request and its response, as plain values.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace riddle::web {

struct Request {
  /// Empty if there is none. `name` is in lower case.
  std::string_view header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }
  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
  std::string_view query() const {
    return std::string_view(target).substr(std::min(path().size() + 1, target.size()));
  }

  /// GET also stands for HEAD.
  std::string method;
  std::string target;
  std::map<std::string, std::string, std::less<>> headers;
  /// Empty on a unix socket.
  std::string client_ip;
  std::string body;
  /// If so, the body was not read.
  bool is_too_large = false;
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::map<std::string, std::string> headers{{"Content-Type", "text/html; charset=utf-8"}};
};

inline Response redirect(std::string location) {
  return {303, "", {{"Location", std::move(location)}}};
}

/// An error with a status of its own.
class HttpError : public Error {
 public:
  HttpError(unsigned its_status, std::string cause) : Error(std::move(cause)), status(its_status) {}

  unsigned status;
};

}  // namespace riddle::web
