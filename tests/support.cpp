#include "tests/support.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "mail/parser.h"

namespace riddle {
namespace {

// No test depends on an earlier run. NOLINTNEXTLINE(concurrency-mt-unsafe): before any thread.
const int kWithoutCache = ::setenv("XDG_CACHE_HOME", "/dev/null", 1);

}  // namespace

FieldValues fields_of(std::string_view message, const ParserOptions& options) {
  FieldValues values;
  parse_message(message, options, values);
  return values;
}

Strings values_of(std::string_view message, std::string_view field, const ParserOptions& options) {
  return fields_of(message, options).of(parse_field(field).value());
}

std::vector<std::string_view> chunks_of(std::string_view text, std::size_t longest,
                                        Random& random) {
  std::vector<std::string_view> chunks;
  while (!text.empty()) {
    chunks.push_back(text.substr(0, 1 + random.below(longest)));
    text.remove_prefix(chunks.back().size());
  }
  return chunks;
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

TempFolder::TempFolder() : path_(testing::TempDir() + "riddle.XXXXXX") {
  if (::mkdtemp(path_.data()) == nullptr) fail_errno(path_, "cannot create");
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::write(std::string_view name, std::string_view content) const {
  const std::filesystem::path file = path(name);
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

// NOLINTBEGIN(concurrency-mt-unsafe): there is one thread.
WithCache::WithCache() { ::setenv("XDG_CACHE_HOME", home_.path("cache").c_str(), 1); }
WithCache::~WithCache() { ::setenv("XDG_CACHE_HOME", "/dev/null", 1); }
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace riddle
