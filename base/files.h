// Files and descriptors. Every failure is an Error that names the path.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <ctime>
#include <string>
#include <string_view>
#include <utility>

namespace riddle {

/// Owns an open descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

Descriptor open_for_reading(const std::string& path);

/// Reads once, and returns 0 at the end of the file.
std::size_t read_some(int descriptor, char* buffer, std::size_t size, std::string_view path);
/// All that is left.
std::string read_all(int descriptor, std::string_view path, std::size_t max_megabytes);
void write_all(int descriptor, std::string_view bytes, std::string_view path);

/// A file with no name, to be read from its start.
Descriptor memory_file(std::string_view content);

std::string read_file(const std::string& path, std::size_t max_megabytes);
/// A file's content without a byte-order mark, and with LF line ends.
std::string with_plain_line_ends(std::string text);
/// A whole UTF-8 file, made plain in that way.
std::string read_text_file(const std::string& path, std::size_t max_megabytes);

/// Fails now if `replace_file` could not create a file beside `path`.
void require_replaceable(const std::string& path);

/// Replaces `path` in one step: after any failure or crash it holds the old or the new content.
/// An existing file keeps its owner and mode; a new one gets `mode`.
void replace_file(const std::string& path, std::string_view content, mode_t mode);

/// Removes what a crash in `replace_file` left. Nothing else may be replacing `path`.
void remove_drafts_of(const std::string& path);

/// With its parents, if it is missing. Others may not enter it, and new files get its group.
void make_private_folder(const std::string& path);

/// Inside a folder that exists, if it is missing. Only its owner may enter it.
void make_secret_folder(const std::string& path);

/// Makes the folder's list of names last through a power cut.
void sync_folder(const std::string& path);

/// False for a file that may be there but cannot be reached.
bool is_missing(const std::string& path);
/// Neither has to exist.
bool is_same_place(const std::string& a, const std::string& b);
std::time_t written_at(const std::string& path);

/// `path` as seen from the folder that holds `file`.
std::string beside(const std::string& file, const std::string& path);

}  // namespace riddle
