#include "rules/pasted_names.h"

#include <algorithm>
#include <array>

#include "base/net/network.h"
#include "base/strings.h"
#include "mail/fields/address.h"
#include "mail/text/url.h"

namespace riddle {
namespace {

constexpr ByteSet kInPlainName([](char c) { return is_alnum(c) || is_one_of(c, "@.-_+=*?"); });
constexpr ByteSet kInCell([](char c) { return !is_space(c) && !is_one_of(c, ",;\"<>()|"); });

// Reports write a name so that nobody opens it by mistake.
constexpr auto kDisguises =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"[.]", "."},
                                                                  {"(.)", "."},
                                                                  {"{.}", "."},
                                                                  {"[dot]", "."},
                                                                  {"(dot)", "."},
                                                                  {"[@]", "@"},
                                                                  {"[at]", "@"},
                                                                  {"(at)", "@"},
                                                                  {"[:]", ":"},
                                                                  {"hxxp", "http"},
                                                                  {"mailto:", " "},
                                                                  {"\u00a0", " "},
                                                                  {"“", "\""},
                                                                  {"”", "\""},
                                                                  {"‘", "\""},
                                                                  {"’", "'"}});

std::string undisguised(std::string_view line) {
  std::string text;
  while (!line.empty()) {
    const auto* known = std::ranges::find_if(kDisguises, [&](const auto& one) {
      return equals_ignoring_case(line.substr(0, one.first.size()), one.first);
    });
    const bool is_word =
        known != kDisguises.end() && known->first == "hxxp" && !contains(line.substr(0, 7), ":");
    const bool found = known != kDisguises.end() && !is_word;
    text += found ? known->second : line.substr(0, 1);
    line.remove_prefix(found ? known->first.size() : 1);
  }
  return text;
}

std::vector<std::string_view> cells_of(std::string_view line) {
  std::vector<std::string_view> cells;
  while (!line.empty()) {
    std::string_view cell = line.substr(0, kInCell.span(line));
    line.remove_prefix(std::max<std::size_t>(cell.size(), 1));
    // `[192.0.2.1]` may end an address.
    const bool in_brackets = !contains(cell, "@[");
    while (!cell.empty() && is_one_of(cell.front(), "'[")) cell.remove_prefix(1);
    while (!cell.empty() && (cell.back() == '\'' || (cell.back() == ']' && in_brackets))) {
      cell.remove_suffix(1);
    }
    if (!cell.empty()) cells.push_back(cell);
  }
  return cells;
}

// Empty if the cell holds no such name.
std::string name_in_cell(std::string_view cell, FieldType type) {
  if (type == FieldType::ip) return parse_network(cell) ? std::string(cell) : "";
  if (type == FieldType::address) return contains(cell, "@") ? std::string(cell) : "";
  // `under` takes these, and `is` refuses them with the way out.
  if (is_one_of(cell.front(), "*.@")) return std::string(cell);
  // The domain of an address, or the host of one page, is far more than was named.
  const std::string host = contains(cell, "@") ? "" : host_of(cell);
  const std::string_view rest =
      from_host_on(cell).substr(std::min(host.size(), from_host_on(cell).size()));
  return could_be_domain(host) && (rest.empty() || rest == "/" || rest == ".") ? host : "";
}

}  // namespace

MapAction map_action_of(std::string_view line) {
  const std::size_t gap = line.find_first_of(" \t");
  if (gap == std::string_view::npos ||
      line.substr(0, gap).find_first_of("@.:") == std::string_view::npos)
    return MapAction::none;
  line = trim(line.substr(gap));
  const std::string word = " " + lower(line.substr(0, line.find_first_of(" \t"))) + " ";
  if (contains(" ok dunno permit relay ", word)) return MapAction::allows;
  const bool is_code = word.size() == 5 && is_one_of(word[1], "45") && parse_number(trim(word));
  const bool is_action = contains(
      " reject discard hold defer defer_if_permit defer_if_reject redirect filter prepend warn ",
      word);
  return is_code || is_action ? MapAction::other : MapAction::none;
}

std::vector<std::string> names_in(std::string_view line, FieldType type) {
  std::vector<std::string> as_typed{std::string(line)};
  if (kInPlainName.span(line) == line.size()) return as_typed;
  const bool is_map_line = map_action_of(line) != MapAction::none;
  const std::string text =
      undisguised(is_map_line ? line.substr(0, line.find_first_of(" \t")) : line);
  std::vector<std::string> names;
  if (type == FieldType::address && contains(text, "<")) {
    for (Address& mailbox : parse_addresses(text)) {
      if (contains(mailbox.address, "@")) names.push_back(std::move(mailbox.address));
    }
    return names.empty() ? as_typed : names;
  }
  const std::vector<std::string_view> cells = cells_of(text);
  std::size_t others = 0;
  for (const std::string_view cell : cells) {
    std::string name = name_in_cell(cell, type);
    if (name.empty()) ++others;
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  if (is_map_line && names.empty()) return {text};
  // Among other words, a second name may be only a remark: `bad.example poses as bank.example`.
  return names.size() == 1 || (!names.empty() && others == 0) ? names : as_typed;
}

}  // namespace riddle
