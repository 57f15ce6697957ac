#include "store/journal/copy_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"

namespace riddle {
namespace {

constexpr std::string_view kUnfinished = ".unfinished-";

}  // namespace

CopyFile::CopyFile(const JournalPaths& paths)
    : path_(fmt::format("{}/{}XXXXXX", paths.copies(), kUnfinished)),
      file_(::mkostemp(path_.data(), O_CLOEXEC)) {
  if (file_.get() < 0) fail_errno(paths.copies(), "cannot write");
}

CopyFile::~CopyFile() {
  if (!path_.empty()) ::unlink(path_.c_str());
}

void CopyFile::append(std::string_view bytes) {
  write_all(file_.get(), bytes, path_);
  size_ += bytes.size();
}

void CopyFile::finish_as(std::string path, bool durably) {
  // After the clock was set back, the name may be that of another message.
  if (!is_missing(path)) fail_at(path, "cannot write: it exists already");
  if ((durably && ::fsync(file_.get()) != 0) || ::close(file_.release()) != 0 ||
      ::rename(path_.c_str(), path.c_str()) != 0) {
    fail_errno(path, "cannot write");
  }
  path_ = std::move(path);
}

void remove_stray_copies(const JournalPaths& paths, EntryId oldest, bool unfinished_too) {
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(paths.copies(), ignored)) {
    const std::string name = file.path().stem();
    if (parse_id(name).value_or(oldest) < oldest ||
        (unfinished_too && name.starts_with(kUnfinished)))
      std::filesystem::remove(file.path(), ignored);
  }
}

}  // namespace riddle
