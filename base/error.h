// The exception for bad input and failed system calls, and the ways to throw it.
#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <utility>

namespace riddle {

/// Bad input or a failed system call, worded for the user. Any other exception is a bug.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class Exception = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Exception(fmt::format(format, std::forward<Args>(args)...));
}

/// Throws "`path`: `what`: <the text of errno>".
[[noreturn]] inline void fail_errno(std::string_view path, std::string_view what) {
  fail("{}: {}: {}", path, what, std::generic_category().message(errno));
}

}  // namespace riddle
