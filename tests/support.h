// What the unit tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "mail/field_values.h"
#include "mail/options.h"

namespace riddle {

using Strings = std::vector<std::string>;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline void PrintTo(const Field& field, std::ostream* out) { *out << to_string(field); }

FieldValues fields_of(std::string_view message, const ParserOptions& options = {});
Strings values_of(std::string_view message, std::string_view field,
                  const ParserOptions& options = {});

/// Cuts `text` at random, into pieces of at most `longest` bytes.
std::vector<std::string_view> chunks_of(std::string_view text, std::size_t longest, Random& random);

std::string repeated(std::string_view text, std::size_t times);

/// The text of the Error that `action` throws; empty if it throws none.
std::string error_of(const std::function<void()>& action);

/// A folder that is removed at the end of the test.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  std::string path(std::string_view name = "") const { return path_ + "/" + std::string(name); }
  /// Makes the folders on the way, and returns the file's path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::string path_;
};

/// Other tests have no cache.
class WithCache : public testing::Test {
 protected:
  WithCache();
  ~WithCache() override;

  TempFolder home_;
};

}  // namespace riddle
