#include "rules/file/list_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/strings.h"

namespace riddle {
namespace {

std::string_view without_comment(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '#' && (i == 0 || is_blank(line[i - 1]))) return line.substr(0, i);
  }
  return line;
}

// Text pasted from a web page brings no-break spaces, and joined files bring byte-order marks.
std::string_view without_padding(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    text = trim(text);
    for (const std::string_view pad : {"\u00a0", "\u200b", "\u3000", "\ufeff"}) {
      take_prefix(text, pad);
      if (text.ends_with(pad)) text.remove_suffix(pad.size());
    }
  }
  return text;
}

}  // namespace

ListFile read_list_file(const std::string& name, const std::string& path) {
  const std::string text = read_text_file(path, kMaxListMegabytes);
  if (trim(text).empty()) {
    fail_at(path, "the list is empty; if that is meant, leave a # comment in it");
  }
  ListFile list{name, path};
  std::uint32_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const std::string_view entry = without_padding(without_comment(without_padding(line)));
    if (entry.empty()) continue;
    list.entries.emplace_back(entry);
    list.lines.push_back(number);
  }
  return list;
}

}  // namespace riddle
