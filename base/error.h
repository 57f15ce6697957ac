// The exception for bad input and failed system calls, and the ways to throw it.
#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace riddle {

/// Counted from 1; zero if not known.
struct Location {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct Fault {
  /// The file, folder or socket; empty if the fault has none.
  std::string path;
  Location where;
  std::string cause;
  /// Set if a system call failed.
  std::error_code code;
};

/// One printable line: `local.yaml:14:9: unknown field "subjet"; did you mean "subject"?`
std::string to_string(const Fault& fault);

/// Bad input or a failed system call. Any other exception is a bug. `what` has a line for each
/// fault, and is only for printing.
class Error : public std::runtime_error {
 public:
  explicit Error(std::string cause);
  explicit Error(Fault fault);
  explicit Error(std::vector<Fault> faults);

  /// At least one.
  const std::vector<Fault>& faults() const { return *faults_; }
  bool is_caused_by(std::errc code) const;

 private:
  /// Shared, since copying an exception must not throw.
  std::shared_ptr<const std::vector<Fault>> faults_;
};

template <class Exception = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Exception(fmt::format(format, std::forward<Args>(args)...));
}

template <class Exception = Error, class... Args>
[[noreturn]] void fail_at(std::string_view path, fmt::format_string<Args...> format,
                          Args&&... args) {
  throw Exception(Fault{std::string(path), {}, fmt::format(format, std::forward<Args>(args)...)});
}

/// The cause reads "`what`: <the text of `code`>".
[[noreturn]] void fail_system(std::string_view path, std::string_view what, std::error_code code);

[[noreturn]] inline void fail_errno(std::string_view path, std::string_view what) {
  fail_system(path, what, {errno, std::generic_category()});
}

}  // namespace riddle
