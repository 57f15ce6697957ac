// The record of one version of the fleet's rules. Publications are numbered apart from the
// generations in a machine's history, though commands, JSON and metrics call both `generation`.
// Failures throw Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <string>
#include <string_view>

#include "store/record.h"
#include "store/state_lock.h"

namespace riddle {

struct Publication {
  /// 0 stands for none.
  std::uint64_t number = 0;
  std::string checksum;
  /// In seconds since 1970.
  double published = 0;
  std::size_t rules = 0;

  bool operator==(const Publication&) const = default;
  /// The number alone cannot tell: a new trainer with an empty Redis counts from 1.
  bool is_older_than(const Publication& other) const {
    return number < other.number && published < other.published;
  }
};

Record to_record(const Publication& publication);
Publication decode_publication(std::string_view text, std::string_view name);

/// The last one that this machine published or took. None if it is not known.
Publication read_last_publication(const std::string& state_folder);
void write_last_publication(const StateLock& lock, const std::string& state_folder,
                            const Publication& publication);

/// Loads `text` as the daemon would load it from `path`, and returns how many rules it has.
std::size_t count_working_rules(const std::string& text, const std::string& path);

}  // namespace riddle
