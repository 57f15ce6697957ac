#include "store/record.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/hash.h"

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
      fail("{}: its format has version {}, and this riddle reads {}; upgrade", name, version,
           kVersion);
    }
    read(record);
  } catch (const Record::exception& error) {
    fail("{}: it is damaged: {}", name, error.what());
  }
}

std::string checksum_of(std::string_view content) {
  return fmt::format("xxh3:{:016x}", hash_of(content));
}

}  // namespace riddle
