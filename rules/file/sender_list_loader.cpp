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
    if (name.empty()) return {};
  }
  return names;
}

SenderList read_sender_list(const std::string& path, bool allows, Diagnostics& diagnostics) {
  const ListFile file = read_list_file(path, path);
  std::vector<SenderList::Entry> entries;
  for (std::size_t i = 0; i < file.entries.size(); ++i) {
    const auto refuse = [&](std::string_view why) {
      diagnostics.error(path, {file.lines[i], 1},
                        fmt::format("{} {}", in_quotes(file.entries[i]), why));
    };
    std::vector<std::string> names = senders_in(file.entries[i]);
    const MapAction action = map_action_of(file.entries[i]);
    if (names.empty()) {
      refuse(
          "is not an address or a domain; write one to a line, as jo@example.org or example.org");
    } else if (action != MapAction::none && (action == MapAction::allows) != allows) {
      refuse("has an action that is not this list's; move it to the other list");
    }
    for (std::string& name : names) entries.push_back({std::move(name), file.lines[i]});
  }
  return {path, allows, std::move(entries)};
}

std::vector<std::filesystem::directory_entry> files_in(const std::string& folder) {
  std::error_code failure;
  std::vector<std::filesystem::directory_entry> files;
  for (std::filesystem::directory_iterator at(folder, failure), end; at != end;
       at.increment(failure)) {
    files.push_back(*at);
  }
  if (failure) fail_system(folder, "cannot read the folder of sender lists", failure);
  std::ranges::sort(
      files, {}, [](const auto& file) -> auto& { return file.path().native(); });
  return files;
}

void add_list(const std::filesystem::directory_entry& file, SenderLists& lists,
              LoadReport& report) {
  Interruptible::check();
  const std::string& path = file.path().native();
  const std::string name = file.path().filename();
  const std::string owner = as_address_or_domain(file.path().stem().native());
  if (is_sender_list_name(name) && !owner.empty() && !has_wildcard(owner)) {
    std::error_code ignored;
    if (file.is_symlink(ignored)) report.files.push_back(path);
    const bool allows = lower(name).ends_with(kAllowSuffix);
    lists.add(owner, read_sender_list(path, allows, report.diagnostics));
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

SenderLists load_sender_lists(const std::string& folder, LoadReport& report) {
  SenderLists lists;
  if (folder.empty()) return lists;
  std::vector<std::filesystem::directory_entry> files;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      report.diagnostics.error(error);
    }
  };
  attempt([&] { files = files_in(folder); });
  for (const auto& file : files) attempt([&] { add_list(file, lists, report); });
  return lists;
}

}  // namespace riddle
