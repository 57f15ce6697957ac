#include "mail/mailbox/mailbox.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/strings.h"
#include "mail/mailbox/flags.h"
#include "mail/mailbox/folder_names.h"
#include "mail/mailbox/input.h"
#include "mail/mailbox/mailbox_glob.h"
#include "mail/text/charset.h"
#include "mail/text/fold.h"

namespace riddle {
namespace {

namespace fs = std::filesystem;

std::string last_name(const fs::path& path) {
  const fs::path name = path.has_filename() ? path.filename() : path.parent_path().filename();
  return fold(valid_utf8(as_shown_by_imap(name.native())));
}

std::string place_of(const std::string& path) {
  std::error_code ignored;
  return fs::weakly_canonical(path, ignored);
}

// `.Junk*` says more than `.*`, and a name in full says most.
std::size_t exactness_of(const std::string& pattern) {
  const std::string name = last_name(pattern);
  const auto marks = std::ranges::count_if(name, [](char c) { return is_one_of(c, "*?["); });
  return marks == 0 ? SIZE_MAX : name.size() - marks;
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

struct Listing {
  std::vector<std::string> files;
  std::vector<std::string> folders;
};

Listing list_folder(const fs::path& folder) {
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    const std::string& path = entry->path().native();
    const bool hidden = path[path.rfind('/') + 1] == '.';
    if (entry->is_directory(ignored)) {
      // A link could lead in a circle.
      if (!entry->is_symlink(ignored)) listing.folders.push_back(path);
    } else if (!hidden && (entry->is_regular_file(ignored) || !entry->exists(ignored))) {
      listing.files.push_back(path);
    }
  }
  if (error) fail_system(folder.native(), "cannot read", error);
  std::ranges::sort(listing.files);
  std::ranges::sort(listing.folders);
  return listing;
}

// Unlinked at once, so that no mail is left behind.
Descriptor copy_to_temporary_file(int source, const std::string& name) {
  std::string path = fs::temp_directory_path() / "riddle.XXXXXX";
  Descriptor copy(::mkostemp(path.data(), O_CLOEXEC));
  if (copy.get() < 0) fail_errno(path, "cannot write");
  ::unlink(path.c_str());
  std::string block(1 << 16, '\0');
  while (const std::size_t count = read_some(source, block.data(), block.size(), name)) {
    write_all(copy.get(), {block.data(), count}, path);
  }
  return copy;
}

class Finder {
 public:
  explicit Finder(const MailboxOptions& options) : options_(options) {}

  void add(const std::string& path) {
    std::error_code ignored;
    if (path == "-") {
      add_stream(path, Descriptor(::dup(STDIN_FILENO)));
    } else if (is_folder(path)) {
      add_folder(path);
    } else if (fs::is_regular_file(path, ignored)) {
      mailbox_.files.push_back({.name = path});
    } else {
      add_stream(path, open_for_reading(path));
    }
  }

  /// True for `Trash`, `.Trash.2020` and `.INBOX.Sent`, unless `pattern` spells that word out.
  bool leaves_out(const std::string& path, const std::string& pattern = "*") {
    const std::string name = last_name(path);
    const auto is_set_aside = [&](std::string_view word) {
      const FolderUse use = use_of_folder(word);
      return ((options_.without_unsorted && use == FolderUse::unsorted) ||
              (options_.without_junk && use == FolderUse::junk)) &&
             !contains(last_name(pattern), word);
    };
    // Thunderbird and mutt keep each folder as an mbox with no extension.
    const bool left_out = std::ranges::any_of(split(name, '.'), is_set_aside) &&
                          (!fs::path(name).has_extension() || is_folder(path));
    if (left_out) mailbox_.left_out.push_back(path);
    return left_out || is_claimed(path, pattern) || is_deleted(path);
  }

  Mailbox take() { return std::move(mailbox_); }
  bool passed_over_folders() const { return passed_over_folders_; }

 private:
  bool is_deleted(const std::string& path) {
    const bool deleted = flags_in_name(path).deleted;
    mailbox_.deleted += deleted ? 1 : 0;
    return deleted;
  }

  bool is_claimed(const std::string& path, const std::string& pattern) const {
    if (options_.claimed.empty()) return false;
    // In a Maildir, `.Junk.2020` is inside `.Junk`.
    for (fs::path place = place_of(path);; place.replace_extension()) {
      const auto claim = options_.claimed.find(place);
      if (claim != options_.claimed.end()) return claim->second > exactness_of(pattern);
      if (!place.has_extension() || !place.filename().native().starts_with('.')) return false;
    }
  }

  void add_stream(const std::string& name, Descriptor stream) {
    if (options_.read_again) stream = copy_to_temporary_file(stream.get(), name);
    mailbox_.files.push_back({.name = name,
                              .stream = std::make_shared<Descriptor>(std::move(stream)),
                              .rewind = options_.read_again});
  }

  void add_folder(const fs::path& folder) {
    if (is_folder(folder / "dbox-Mails") || is_folder(folder / "mailboxes/INBOX/dbox-Mails")) {
      fail_at(folder.native(), "this is Dovecot's sdbox or mdbox; {}", kWayOutOfDovecot);
    }
    const Listing listing = list_folder(folder);
    const bool maildir = is_folder(folder / "cur") || is_folder(folder / "new");
    if (maildir) {
      for (const fs::path& half : {folder / "cur", folder / "new"}) {
        if (!is_folder(half)) continue;
        for (std::string& file : list_folder(half).files) {
          if (!is_deleted(file)) mailbox_.files.push_back({std::move(file), true});
        }
      }
    } else {
      for (const std::string& file : listing.files) {
        if (!leaves_out(file)) mailbox_.files.push_back({.name = file});
      }
    }
    for (const fs::path inner : listing.folders) {
      const fs::path name = inner.filename();
      if (maildir && (name == "cur" || name == "new" || name == "tmp")) continue;
      passed_over_folders_ = !options_.subfolders;
      if (options_.subfolders && !leaves_out(inner)) add_folder(inner);
    }
  }

  const MailboxOptions& options_;
  Mailbox mailbox_;
  bool passed_over_folders_ = false;
};

}  // namespace

Descriptor MailFile::open() const {
  if (!stream) return open_for_reading(name);
  Descriptor copy(::dup(stream->get()));
  if (copy.get() < 0) fail_errno(name, "cannot read");
  if (rewind) ::lseek(copy.get(), 0, SEEK_SET);
  return copy;
}

void add_claims(const std::string& path, Claims& claims) {
  for (const std::string& match : expand_mailbox_path(path).paths) {
    std::size_t& exactness = claims[place_of(match)];
    exactness = std::max(exactness, exactness_of(path));
  }
}

Mailbox find_mailbox(const std::string& path, const MailboxOptions& options) {
  Finder finder(options);
  GlobMatches matches = expand_mailbox_path(path);
  if (matches.paths.empty() && !matches.failures.empty()) throw Error(matches.failures.front());
  if (matches.paths.empty()) fail_at(path, "no such mailbox");
  for (const std::string& match : matches.paths) {
    if (!matches.by_wildcard || !finder.leaves_out(match, path)) finder.add(match);
  }
  Mailbox mailbox = finder.take();
  mailbox.path = path;
  mailbox.failures = std::move(matches.failures);
  if (mailbox.files.empty()) {
    fail_at(path, "the mailbox is empty{}",
            finder.passed_over_folders() ? "; name a folder inside it, or use --subfolders" : "");
  }
  return mailbox;
}

}  // namespace riddle
