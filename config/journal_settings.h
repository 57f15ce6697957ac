// The `journal` section of the settings.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

/// Which messages are kept whole, besides those that are held.
enum class Copies : std::uint8_t { none, not_ham, all };
constexpr auto kCopiesNames = std::to_array<std::string_view>({"none", "not-ham", "all"});

struct JournalSettings {
  double days = 30;
  Copies copies = Copies::not_ham;
  std::size_t max_size = std::size_t{2} << 30;
  /// A program and its first arguments.
  std::vector<std::string> sendmail{"sendmail"};
};

constexpr std::string_view kWayToJournal = "add \"journal: {days: 30}\" to the settings";

}  // namespace riddle
