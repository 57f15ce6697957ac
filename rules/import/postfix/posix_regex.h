// The POSIX regexes of a regexp table, with GNU's additions, in Perl's syntax.
#pragma once

#include <string>
#include <string_view>

namespace riddle {

struct PosixSyntax {
  bool is_extended = true;
  /// Whether a class such as `[^a]` leaves out the line end.
  bool minds_lines = false;
  bool ignores_case = true;
};

/// It stands for what can never match.
constexpr std::string_view kNoMatch = "(?!)";

/// Throws Error for what POSIX refuses and Perl would take.
std::string perl_form_of(std::string_view regex, PosixSyntax syntax);

}  // namespace riddle
