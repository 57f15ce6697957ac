// Collects the errors and warnings about files, so that the user sees them all at once.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/error.h"

namespace riddle {

struct Diagnostic : Fault {
  bool is_error = true;
};

std::string to_string(const Diagnostic& diagnostic);

class Diagnostics {
 public:
  void error(const std::string& path, Location where, std::string cause);
  void warning(const std::string& path, Location where, std::string cause);
  /// Each fault of `caught`, at its own place.
  void error(const Error& caught);
  /// The same at the place that led to them, such as the rule that names a missing file.
  void error(const std::string& path, Location where, const Error& caught);

  std::size_t errors() const { return errors_; }
  /// By file in order of first mention, and then by place. Only the first 1000 are kept.
  std::vector<Diagnostic> sorted() const;
  /// Throws an Error with all errors, if there are any.
  void throw_if_errors() const;

 private:
  void add(Diagnostic diagnostic);

  std::vector<Diagnostic> all_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace riddle
