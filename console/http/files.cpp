#include "console/http/files.h"

namespace riddle::web {

const std::map<std::string_view, std::string_view>& built_in_files() {
  static const std::map<std::string_view, std::string_view> kFiles{
#include "console_files.inc"
  };
  return kFiles;
}

}  // namespace riddle::web
