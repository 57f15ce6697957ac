#include "rules/import/source_file.h"

#include <algorithm>

#include "base/files.h"
#include "base/strings.h"
#include "mail/text/charset.h"

namespace riddle {

std::vector<std::string> read_source_lines(const std::string& path, Imported& imported) {
  constexpr std::size_t kMaxMegabytes = 16;
  const std::string bytes = with_plain_line_ends(read_file(path, kMaxMegabytes));
  if (contains(bytes, {"\0", 1}))
    fail_at(path, "this has NUL bytes, as UTF-16 and compiled tables do; save it as UTF-8 text");
  imported.files.push_back(path);
  const std::vector<std::string_view> lines = split(bytes, '\n');
  return {lines.begin(), lines.end()};
}

std::string as_text(std::string_view bytes) {
  if (utf8_prefix(bytes) == bytes.size()) return std::string(bytes);
  const std::string latin_1 = "windows-1252";
  Defects ignored;
  return CharsetDecoder(latin_1, ignored).decode(latin_1, bytes);
}

std::string_view take_first_word(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, std::ranges::find_if(text, is_space) - text.begin());
  text = trim(text.substr(word.size()));
  return word;
}

}  // namespace riddle
