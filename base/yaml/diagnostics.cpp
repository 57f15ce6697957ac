#include "base/yaml/diagnostics.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace riddle {
namespace {

constexpr std::size_t kMaxKept = 1000;

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  Fault shown = diagnostic;
  if (!diagnostic.is_error) shown.cause.insert(0, "warning: ");
  return to_string(shown);
}

void Diagnostics::error(const std::string& path, Location where, std::string cause) {
  add({{path, where, std::move(cause)}});
}

void Diagnostics::warning(const std::string& path, Location where, std::string cause) {
  add({{path, where, std::move(cause)}, false});
}

void Diagnostics::error(const Error& caught) {
  for (const Fault& fault : caught.faults()) add({fault});
}

void Diagnostics::error(const std::string& path, Location where, const Error& caught) {
  for (const Fault& fault : caught.faults()) add({{path, where, to_string(fault), fault.code}});
}

void Diagnostics::add(Diagnostic diagnostic) {
  std::size_t& count = diagnostic.is_error ? errors_ : warnings_;
  if (++count <= kMaxKept) all_.push_back(std::move(diagnostic));
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::map<std::string, std::size_t> file_order;
  for (const Diagnostic& one : all_) file_order.emplace(one.path, file_order.size());
  const auto key = [&](const Diagnostic& one) {
    return std::tuple(file_order.at(one.path), one.where.line, one.where.column, one.cause);
  };
  std::vector<Diagnostic> result = all_;
  std::ranges::sort(result, {}, key);
  // An alias repeats the faults of what it names.
  const auto repeats = std::ranges::unique(result, {}, key);
  result.erase(repeats.begin(), repeats.end());
  return result;
}

void Diagnostics::throw_if_errors() const {
  if (errors_ == 0) return;
  std::vector<Fault> faults;
  for (const Diagnostic& one : sorted()) {
    if (one.is_error) faults.push_back(one);
  }
  throw Error(std::move(faults));
}

}  // namespace riddle
