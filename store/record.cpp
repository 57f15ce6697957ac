#include "store/record.h"

#include <nlohmann/json.hpp>

namespace riddle {
namespace {

constexpr int kVersion = 1;

}  // namespace

std::string encode_record(const Record& record) {
  Record whole = {{"version", kVersion}};
  whole.update(record);
  return whole.dump(1, ' ', true, Record::error_handler_t::replace) + "\n";
}

void decode_record(std::string_view text, std::string_view name,
                   const std::function<void(const Record&)>& read) {
  try {
    const Record record = Record::parse(text);
    if (const int version = record.at("version"); version != kVersion) {
      fail_at<UnreadableRecord>(
          name, "its format has version {}, and this riddle reads {}; upgrade", version, kVersion);
    }
    read(record);
  } catch (const Record::exception& error) {
    fail_at<DamagedRecord>(name, "it is damaged: {}", error.what());
  }
}

}  // namespace riddle
