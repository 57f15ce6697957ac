#include "base/error.h"

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

std::string lines_of(const std::vector<Fault>& faults) {
  std::vector<std::string> lines;
  for (const Fault& fault : faults) lines.push_back(to_string(fault));
  return join(lines, "\n");
}

}  // namespace

std::string to_string(const Fault& fault) {
  const auto [line, column] = fault.where;
  const std::string place = fault.path + (line == 0 ? "" : fmt::format(":{}:{}", line, column));
  return printable(place.empty() ? fault.cause : place + ": " + fault.cause);
}

Error::Error(std::string cause) : Error(Fault{.cause = std::move(cause)}) {}

Error::Error(Fault fault) : Error(std::vector{std::move(fault)}) {}

Error::Error(std::vector<Fault> faults)
    : std::runtime_error(lines_of(faults)),
      faults_(std::make_shared<const std::vector<Fault>>(std::move(faults))) {}

bool Error::is_caused_by(std::errc code) const {
  return std::ranges::any_of(faults(), [&](const Fault& fault) { return fault.code == code; });
}

void fail_system(std::string_view path, std::string_view what, std::error_code code) {
  throw Error(Fault{std::string(path), {}, fmt::format("{}: {}", what, code.message()), code});
}

}  // namespace riddle
