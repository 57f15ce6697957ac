#include "mail/mime/attachments.h"

#include "mail/mime/mime_splitter.h"

namespace riddle {
namespace {

class AttachmentFinder : public MimeListener {
 public:
  AttachmentFinder(Defects& defects, std::optional<std::size_t> wanted)
      : decoder_(defects), wanted_(wanted) {}

  void part(const Part& /*part*/, std::size_t /*depth*/) override {}

  void begin_content(const Part& part, std::size_t /*depth*/) override {
    is_inside_ = !part.file_name.empty() || part.marked_attached || !part.is_text();
    decoder_.begin(part.encoding);
    if (is_inside_) found.push_back({part.file_name, part.type});
  }

  void content(std::string_view bytes) override {
    if (is_inside_) take(decoder_.feed(bytes));
  }

  void end_content() override {
    if (is_inside_) take(decoder_.finish());
  }

  std::vector<Attachment> found;

 private:
  void take(std::string_view bytes) {
    found.back().size += bytes.size();
    if (wanted_ == found.size() - 1) found.back().content += bytes;
  }

  TransferDecoder decoder_;
  std::optional<std::size_t> wanted_;
  bool is_inside_ = false;
};

}  // namespace

std::vector<Attachment> find_attachments(std::string_view message, const ParserOptions& options,
                                         std::optional<std::size_t> wanted) {
  constexpr std::size_t kSlice = 1 << 16;
  ParseContext context(options, [](const std::string& /*limit*/) {});
  AttachmentFinder finder(context.defects, wanted);
  MimeSplitter splitter(context, finder);
  splitter.begin_message(0);
  for (std::size_t start = 0; start < message.size(); start += kSlice)
    splitter.feed(message.substr(start, kSlice));
  splitter.finish();
  return std::move(finder.found);
}

}  // namespace riddle
