// Finds the files behind a path that the user calls a mailbox. Nothing is ever written there.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"

namespace riddle {

struct MailFile {
  /// What the user is shown.
  std::string name;
  /// False if the file may be an mbox.
  bool one_message = false;
  /// For standard input and pipes: the stream, or a copy of it.
  std::shared_ptr<const Descriptor> stream;
  bool rewind = false;

  Descriptor open() const;
};

/// The folders and files that some paths lead to, each with how exactly it was named.
using Claims = std::map<std::string, std::size_t>;
void add_claims(const std::string& path, Claims& claims);

struct MailboxOptions {
  bool subfolders = false;
  /// Of the folders that a wildcard or `subfolders` leads to, leave out trash, drafts and sent
  /// mail.
  bool without_unsorted = false;
  /// The same for junk.
  bool without_junk = false;
  /// Copy a pipe to a temporary file, so that the mailbox can be read more than once.
  bool read_again = false;
  /// Of what a wildcard or `subfolders` leads to, leave out what is named here more exactly.
  Claims claimed;
};

struct Mailbox {
  /// As the user gave it.
  std::string path;
  /// In the order of their names.
  std::vector<MailFile> files;
  /// The folders that the options left out.
  std::vector<std::string> left_out;
  /// The folders that a wildcard could not look into, each with the reason.
  std::vector<std::string> failures;
  /// How many files were passed over for their flags.
  std::size_t deleted = 0;
};

/// `path` is a Maildir, an mbox, a folder of messages, a message, a glob of these, or `-`.
/// Throws Error if it is missing or has no files.
Mailbox find_mailbox(const std::string& path, const MailboxOptions& options = {});

}  // namespace riddle
