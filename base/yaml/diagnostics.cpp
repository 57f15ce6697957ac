#include "base/yaml/diagnostics.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <tuple>

#include "base/error.h"
#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxKept = 1000;

// Removes `:12` from the start of `text`.
std::uint32_t take_number(std::string_view& text) {
  std::uint32_t number = 0;
  if (!text.starts_with(':')) return 0;
  const auto [end, error] = std::from_chars(text.begin() + 1, text.end(), number);
  if (error == std::errc()) text.remove_prefix(end - text.begin());
  return number;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  const auto [line, column] = diagnostic.where;
  return fmt::format("{}{}: {}{}", printable(diagnostic.path),
                     line == 0 ? "" : fmt::format(":{}:{}", line, column),
                     diagnostic.is_error ? "" : "warning: ", printable(diagnostic.message));
}

void Diagnostics::error(const std::string& path, Location where, std::string message) {
  add({true, path, where, std::move(message)});
}

void Diagnostics::warning(const std::string& path, Location where, std::string message) {
  add({false, path, where, std::move(message)});
}

void Diagnostics::error_from(const std::string& path, std::string_view message) {
  Location where;
  if (message.starts_with(path + ":")) {
    message.remove_prefix(path.size());
    where.line = take_number(message);
    where.column = take_number(message);
    message = trim(message.substr(1));
  }
  error(path, where, std::string(message));
}

void Diagnostics::add(Diagnostic diagnostic) {
  std::size_t& count = diagnostic.is_error ? errors_ : warnings_;
  if (++count <= kMaxKept) all_.push_back(std::move(diagnostic));
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::map<std::string, std::size_t> file_order;
  for (const Diagnostic& one : all_) file_order.emplace(one.path, file_order.size());
  const auto key = [&](const Diagnostic& one) {
    return std::tuple(file_order.at(one.path), one.where.line, one.where.column, one.message);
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
  std::vector<std::string> lines;
  for (const Diagnostic& one : sorted()) {
    if (one.is_error) lines.push_back(to_string(one));
  }
  throw Error(join(lines, "\n"));
}

}  // namespace riddle
