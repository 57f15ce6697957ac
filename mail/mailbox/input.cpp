#include "mail/mailbox/input.h"

#include <archive.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/strings.h"
#include "mail/mime/header_reader.h"

namespace riddle {
namespace {

constexpr std::size_t kBlockSize = 1 << 16;

constexpr auto kHeadersOfMail = std::to_array<std::string_view>(
    {"received", "return-path", "from", "to", "subject", "date", "message-id", "mime-version",
     "content-type", "delivered-to", "reply-to", "cc", "sender", "content-transfer-encoding",
     "authentication-results"});

}  // namespace

// Lets libarchive recognise and undo the compression.
class Input::Decompressor {
 public:
  Decompressor(int descriptor, std::string already_read, const std::string& name)
      : descriptor_(descriptor), block_(std::move(already_read)), name_(name) {
    archive_read_support_filter_bzip2(archive_.get());
    archive_read_support_filter_gzip(archive_.get());
    archive_read_support_filter_xz(archive_.get());
    archive_read_support_filter_zstd(archive_.get());
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    archive_entry* entry = nullptr;
    if (archive_read_open(archive_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) give_up();
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status < ARCHIVE_OK) give_up();
    empty_ = status == ARCHIVE_EOF;
  }

  std::size_t read(char* buffer, std::size_t size) {
    const la_ssize_t count = empty_ ? 0 : archive_read_data(archive_.get(), buffer, size);
    if (count < 0) give_up();
    return count;
  }

 private:
  static la_ssize_t supply(archive* /*archive*/, void* self_pointer, const void** data) {
    auto& self = *static_cast<Decompressor*>(self_pointer);
    auto count = static_cast<la_ssize_t>(self.block_.size());
    if (std::exchange(self.started_, true)) {
      self.block_.resize(kBlockSize);
      count = TEMP_FAILURE_RETRY(::read(self.descriptor_, self.block_.data(), kBlockSize));
    }
    *data = self.block_.data();
    return count;
  }

  [[noreturn]] void give_up() const {
    const char* reason = archive_error_string(archive_.get());
    fail_at(name_, "cannot decompress: {}", reason == nullptr ? "it is damaged" : reason);
  }

  int descriptor_;
  std::string block_;
  const std::string& name_;
  bool started_ = false;
  bool empty_ = false;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

bool looks_like_mail(std::string_view head) {
  // A small compressed file can hold its headers in the clear, but never starts with text.
  const auto is_text = [](char c) { return is_graphic(c) || is_space(c); };
  if (!std::ranges::all_of(head.substr(0, 4), is_text)) return false;
  while (!head.empty() && !head.starts_with('\n') && !head.starts_with("\r\n")) {
    const std::string_view line = take_line(head);
    const std::string_view name = header_name_in(line);
    if (line.find('\0') != std::string_view::npos && name.empty()) return false;
    const auto is_name = [&](std::string_view known) { return equals_ignoring_case(known, name); };
    if (name.starts_with("X-") || name.starts_with("List-") ||
        std::ranges::any_of(kHeadersOfMail, is_name))
      return true;
  }
  return false;
}

Input::Input(Descriptor file, std::string name) : file_(std::move(file)), name_(std::move(name)) {
  std::string_view head = peek(kBlockSize);
  // Setting up libarchive costs more than reading a message, so plain mail goes around it.
  if (!head.empty() && !looks_like_mail(head)) {
    decompressor_ = std::make_unique<Decompressor>(file_.get(), std::exchange(buffer_, {}), name_);
    ended_ = false;
    skip_lead_in();
    head = peek(kBlockSize);
  }
  unwrap(head);
  head = peek(kBlockSize);
  lines_end_in_cr_ = head.find('\n') == std::string_view::npos;
  if (lines_end_in_cr_) std::ranges::replace(buffer_, '\r', '\n');
}

Input::~Input() = default;

// In these the headers stand in the clear, but after something else.
void Input::unwrap(std::string_view head) {
  const std::string_view line = head.substr(0, head.find('\n'));
  const bool is_dbox =
      line.starts_with("2 M") && head.substr(line.size()).starts_with("\n\x01\x02");
  if (is_dbox || head.starts_with("Dovecot-LZ4") || head.starts_with("CRYPTED\x03\x07")) {
    fail_at(name_, "this is not mail as it was sent, but Dovecot's {}; {}",
            is_dbox ? "sdbox or mdbox" : "LZ4 or encrypted form", kWayOutOfDovecot);
  }
  // An .emlx file opens with the length of its message.
  const std::optional<std::size_t> length = parse_integer<std::size_t>(trim(line));
  if (!length || line.size() == head.size()) return;
  skip(line.size() + 1);
  buffer_ = take_rest();
  buffer_.resize(std::min(*length, buffer_.size()));
}

void Input::skip_lead_in() {
  const std::string_view head = peek(kBlockSize);
  const std::size_t after_mark = head.starts_with("\xef\xbb\xbf") ? 3 : 0;
  skip(std::min(head.find_first_not_of("\r\n", after_mark), head.size()));
}

std::string_view Input::peek(std::size_t size) {
  while (buffer_.size() - start_ < size && !ended_) {
    buffer_.erase(0, std::exchange(start_, 0));
    std::array<char, kBlockSize> block;  // NOLINT(*-member-init): filled before it is read.
    const std::size_t count = decompressor_
                                  ? decompressor_->read(block.data(), block.size())
                                  : read_some(file_.get(), block.data(), block.size(), name_);
    if (lines_end_in_cr_) std::replace(block.data(), block.data() + count, '\r', '\n');
    buffer_.append(block.data(), count);
    ended_ = count == 0;
  }
  return std::string_view(buffer_).substr(start_);
}

std::string Input::take_rest() {
  require_within_limit(peek((kMaxStoredMegabytes << 20) + 1).size());
  buffer_.erase(0, std::exchange(start_, 0));
  return std::exchange(buffer_, {});
}

void Input::require_within_limit(std::size_t size) const {
  if (size > kMaxStoredMegabytes << 20) {
    fail_at(name_, "a message is larger than the limit of {} MB", kMaxStoredMegabytes);
  }
}

}  // namespace riddle
