// Errors and warnings about a file, each with its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace riddle {

/// Counted from 1; zero if not known.
struct Location {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct Diagnostic {
  bool is_error = true;
  std::string path;
  Location where;
  std::string message;
};

/// `local.yaml:14:9: unknown field "subjet"; did you mean "subject"?`
std::string to_string(const Diagnostic& diagnostic);

class Diagnostics {
 public:
  void error(const std::string& path, Location where, std::string message);
  void warning(const std::string& path, Location where, std::string message);
  /// For a message that already starts with `path` and perhaps a place, as an Error's does.
  void error_from(const std::string& path, std::string_view message);

  std::size_t errors() const { return errors_; }
  /// By file in order of first mention, and then by place. Only the first 1000 are kept.
  std::vector<Diagnostic> sorted() const;
  /// Throws an Error that lists all errors, one to a line, if there are any.
  void throw_if_errors() const;

 private:
  void add(Diagnostic diagnostic);

  std::vector<Diagnostic> all_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace riddle
