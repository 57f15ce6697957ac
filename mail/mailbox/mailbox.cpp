#include "mail/mailbox/mailbox.h"

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/error.h"
#include "base/strings.h"

namespace riddle {
namespace {

namespace fs = std::filesystem;

constexpr auto kUnsorted = std::to_array<std::string_view>(
    {"trash", "deleted", "deleted items", "deleted messages", "bin", "drafts", "draft", "sent",
     "sent items", "sent mail", "sent messages", "sent-mail", "outbox", "templates"});
constexpr auto kJunk =
    std::to_array<std::string_view>({"junk", "junk e-mail", "junk email", "spam"});

std::string last_name(const fs::path& path) {
  return lower((path.has_filename() ? path.filename() : path.parent_path().filename()).native());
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

std::vector<std::string> expand_glob(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): mailboxes are found before threads start.
  if (::glob(pattern.c_str(), GLOB_BRACE | GLOB_TILDE, nullptr, &found) == 0) {
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  ::globfree(&found);
  std::erase_if(paths, [](const std::string& path) {
    return last_name(path) == "." || last_name(path) == "..";
  });
  return paths;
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
      files_.push_back({.name = path});
    } else {
      add_stream(path, open_for_reading(path));
    }
  }

  /// True for `Trash`, `.Trash.2020` and `.INBOX.Sent`, unless `pattern` spells that word out.
  bool leaves_out(const std::string& path, const std::string& pattern = "") {
    const std::string name = last_name(path);
    const auto is_set_aside = [&](std::string_view word) {
      return ((options_.without_unsorted && std::ranges::count(kUnsorted, word) != 0) ||
              (options_.without_junk && std::ranges::count(kJunk, word) != 0)) &&
             !contains(last_name(pattern), word);
    };
    // Thunderbird and mutt keep each folder as an mbox with no extension.
    const bool left_out = std::ranges::any_of(split(name, '.'), is_set_aside) &&
                          (!fs::path(name).has_extension() || is_folder(path));
    if (left_out) left_out_.push_back(path);
    return left_out;
  }

  Mailbox take(const std::string& path) { return {path, std::move(files_), std::move(left_out_)}; }
  bool passed_over_folders() const { return passed_over_folders_; }

 private:
  void add_stream(const std::string& name, Descriptor stream) {
    if (options_.read_again) stream = copy_to_temporary_file(stream.get(), name);
    files_.push_back({.name = name,
                      .stream = std::make_shared<Descriptor>(std::move(stream)),
                      .rewind = options_.read_again});
  }

  void add_folder(const fs::path& folder) {
    const Listing listing = list_folder(folder);
    const bool maildir = is_folder(folder / "cur") || is_folder(folder / "new");
    if (maildir) {
      for (const fs::path& half : {folder / "cur", folder / "new"}) {
        if (!is_folder(half)) continue;
        for (std::string& file : list_folder(half).files) files_.push_back({std::move(file), true});
      }
    } else {
      for (const std::string& file : listing.files) {
        if (!leaves_out(file)) files_.push_back({.name = file});
      }
    }
    for (const fs::path inner : listing.folders) {
      const fs::path name = inner.filename();
      if (maildir && (name == "cur" || name == "new" || name == "tmp")) continue;
      passed_over_folders_ = !options_.subfolders;
      if (options_.subfolders && !leaves_out(inner)) add_folder(inner);
    }
  }

  MailboxOptions options_;
  std::vector<MailFile> files_;
  std::vector<std::string> left_out_;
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

Mailbox find_mailbox(const std::string& path, const MailboxOptions& options) {
  Finder finder(options);
  if (path == "-" || !is_missing(path)) {
    finder.add(path);
  } else {
    const std::vector<std::string> matches = expand_glob(path);
    if (matches.empty()) fail_at(path, "no such mailbox");
    for (const std::string& match : matches) {
      if (!finder.leaves_out(match, path)) finder.add(match);
    }
  }
  Mailbox mailbox = finder.take(path);
  if (mailbox.files.empty()) {
    fail_at(path, "the mailbox is empty{}",
            finder.passed_over_folders() ? "; name a folder inside it, or use --subfolders" : "");
  }
  return mailbox;
}

}  // namespace riddle
