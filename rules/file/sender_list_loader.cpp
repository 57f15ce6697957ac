#include "rules/file/sender_list_loader.h"

#include <algorithm>
#include <filesystem>

#include "base/interruption.h"
#include "base/net/network.h"
#include "base/strings.h"
#include "rules/file/list_file.h"
#include "rules/operand.h"
#include "rules/pasted_names.h"
#include "rules/wildcard.h"

namespace riddle {
namespace {

constexpr std::string_view kAllowSuffix = ".allow";
constexpr std::string_view kBlockSuffix = ".block";

constexpr ByteSet kInListedDomain([](char c) {
  return !is_ascii(c) || is_alnum(c) || is_one_of(c, ".-_*?");
});

// In comparable form; empty if `name` is neither an address nor a domain.
std::string as_address_or_domain(std::string_view name) {
  const std::size_t at_sign = name.rfind('@');
  const std::string_view domain = name.substr(at_sign + 1);
  const bool is_address = at_sign != std::string_view::npos;
  if (domain.empty() || at_sign == 0 || kInListedDomain.span(domain) < domain.size() ||
      domain.starts_with('.') || (!is_address && has_wildcard(name)) ||
      name.substr(0, is_address ? at_sign : 0).find_first_of(" \t,;<>\"\\@^") !=
          std::string::npos) {
    return {};
  }
  return comparable_name(is_address ? FieldType::address : FieldType::domain, name);
}

// Empty if the line is in doubt.
std::vector<std::string> senders_in(std::string_view line) {
  std::vector<std::string> names = names_in(line, FieldType::address);
  if (!contains(names.front(), "@")) names = names_in(line, FieldType::domain);
  for (std::string& name : names) {
    // `.ru` names a top-level domain, and a bare `ru` may be any word.
    const bool has_dot = name.find_first_of(".@") != std::string::npos;
    if (name.starts_with('@')) name.insert(0, "*");
    if (!contains(name, "@")) name = without_lead(name);
    name = has_dot && !parse_network(name) ? as_address_or_domain(name) : "";
    // `jo @example.org` does not mean all of that domain.
    const bool is_domain = !contains(name, "@") || name.starts_with("*@");
    if (name.empty() || (is_domain && words_between(line, " \t").size() > names.size())) return {};
  }
  return names;
}

// Takes off what a line of SpamAssassin or of a Postfix map says is done with the sender. False if
// that is not what this list does.
bool take_verb(std::string_view& line, bool allows) {
  const std::size_t gap = line.find_first_of(" \t");
  if (gap == std::string_view::npos) return true;
  if (const MapAction action = map_action_of(line); action != MapAction::none) {
    line = line.substr(0, gap);
    return (action == MapAction::allows) == allows;
  }
  const std::string word = lower(line.substr(0, gap));
  if (!contains(word, "list_") || contains(word, "@")) return true;
  line = trim(line.substr(gap));
  return allows ? word == "whitelist_from" || word == "welcomelist_from"
                : word == "blacklist_from" || word == "blocklist_from";
}

std::vector<SenderList::Entry> read_entries(const SenderListFile& file, Diagnostics& diagnostics) {
  const ListFile lines = read_list_file(file.path, file.path);
  const std::string_view own_domain =
      std::string_view(file.owner).substr(file.owner.rfind('@') + 1);
  std::vector<SenderList::Entry> entries;
  for (std::size_t i = 0; i < lines.entries.size(); ++i) {
    const Location where{lines.lines[i], 1};
    const auto about_line = [&](std::string_view why) {
      return fmt::format("{} {}", in_quotes(lines.entries[i]), why);
    };
    std::string_view line = lines.entries[i];
    if (!take_verb(line, file.allows)) {
      diagnostics.error(
          file.path, where,
          about_line(
              "asks for something else than this list does; move it, or write only the sender"));
      continue;
    }
    std::vector<std::string> names = senders_in(line);
    if (names.empty()) {
      diagnostics.error(file.path, where,
                        about_line("is not an address or a domain; write one to a line, as "
                                   "jo@example.org or example.org"));
    }
    for (std::string& name : names) {
      if (file.allows && without_lead(name) == own_domain) {
        diagnostics.warning(file.path, where,
                            about_line("allows the recipient's own domain, and so spam that forges "
                                       "it or comes from a stolen account"));
      }
      entries.push_back({std::move(name), where.line});
    }
  }
  return entries;
}

std::vector<std::filesystem::directory_entry> files_in(const std::string& folder) {
  std::error_code failure;
  std::vector<std::filesystem::directory_entry> files;
  for (std::filesystem::directory_iterator at(folder, failure), end; at != end;
       at.increment(failure)) {
    files.push_back(*at);
  }
  if (failure) fail_system(folder, "cannot read the folder of sender lists", failure);
  std::ranges::sort(files, {},
                    [](const auto& file) { return std::string_view(file.path().native()); });
  return files;
}

void sort_out(const std::filesystem::directory_entry& file, std::vector<SenderListFile>& lists,
              LoadReport& report) {
  const std::string& path = file.path().native();
  const std::string name = file.path().filename();
  const std::string owner = as_address_or_domain(file.path().stem().native());
  if (is_sender_list_name(name) && !owner.empty() && !has_wildcard(owner)) {
    std::error_code ignored;
    if (file.is_symlink(ignored)) report.files.push_back(path);
    lists.push_back({path, owner, lower(name).ends_with(kAllowSuffix)});
    if (contains(owner, ".")) return;
    report.diagnostics.warning(path, {},
                               "this names no user; for a user's list, add the @ and the domain");
  } else if (!name.starts_with('.') && !name.ends_with('~') && !name.starts_with("README")) {
    report.diagnostics.warning(
        path, {}, "this is not read; name a list as alice@example.org.allow or example.org.block");
  }
}

}  // namespace

bool is_sender_list_name(std::string_view name) {
  const std::string folded = lower(name);
  return !name.starts_with('.') &&
         (folded.ends_with(kAllowSuffix) || folded.ends_with(kBlockSuffix));
}

std::string plain_list_name(std::string_view name) {
  name = trim(name);
  take_prefix(name, "@");
  const std::vector<std::string> names =
      name.empty() ? std::vector<std::string>() : senders_in(name);
  std::string plain = names.size() == 1 ? names.front() : "";
  if (plain.empty() || plain.size() > kMaxListNameBytes || has_wildcard(plain) ||
      contains(plain, "/") || is_one_of(plain.front(), "#.") || printable(plain) != plain ||
      senders_in(plain) != names) {
    fail("{} is not one plain address or domain, such as jo@example.org or example.org",
         in_quotes(name));
  }
  return plain;
}

std::vector<SenderListFile> find_sender_lists(const std::string& folder, LoadReport& report) {
  std::vector<SenderListFile> lists;
  if (folder.empty()) return lists;
  try {
    for (const auto& file : files_in(folder)) sort_out(file, lists, report);
  } catch (const Error& error) {
    report.diagnostics.error(error);
  }
  return lists;
}

SenderList read_sender_list(const SenderListFile& file, Diagnostics& diagnostics) {
  Interruptible::check();
  try {
    return {file.path, file.allows, read_entries(file, diagnostics)};
  } catch (const Error& error) {
    diagnostics.error(error);
    return {file.path, file.allows, {}};
  }
}

SenderLists read_sender_lists(std::span<const SenderListFile> files, Diagnostics& diagnostics) {
  SenderLists lists;
  for (const SenderListFile& file : files)
    lists.add(file.owner, read_sender_list(file, diagnostics));
  return lists;
}

}  // namespace riddle
