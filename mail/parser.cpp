#include "mail/parser.h"

#include <algorithm>

#include "mail/byte_fields/byte_fields.h"
#include "mail/fields/header_fields.h"
#include "mail/fields/part_reader.h"
#include "mail/own_tags.h"
#include "mail/text/line_ends.h"

namespace riddle {

class MessageParser::Stages {
 public:
  Stages(const ParserOptions& options, FieldSink& sink, LimitHandler on_limit)
      : sink_(sink),
        context_(options, std::move(on_limit)),
        header_reader_(context_,
                       [this](std::string_view name, std::string_view value) {
                         header_fields_.add(name, value);
                         part_headers_.add(name, value, context_.defects);
                       }),
        header_fields_(context_, sink),
        body_fields_(context_, sink),
        part_reader_(context_, body_fields_) {
    header_reader_.begin(HeaderReader::Block::message);
    if (!sink.wants_byte_fields()) return;
    byte_fields_ = std::make_unique<ByteFields>(context_, sink);
    const auto tell = [this](HeaderReader::Block block, std::string_view header) {
      byte_fields_->header(block, header);
    };
    header_reader_.tell_as_written(tell);
    part_reader_.splitter().tell_headers_as_written(tell);
    part_reader_.show_to(byte_fields_->body());
  }

  void take_envelope(const Envelope& envelope) {
    if (byte_fields_) byte_fields_->take_envelope(envelope);
  }

  void take_as_arriving(const AuthMethods& checked) { header_fields_.take_as_arriving(checked); }

  void header(std::string_view name, std::string_view value) {
    size_ += name.size() + value.size() - std::ranges::count(value, '\r') + 2;
    header_reader_.add(name, value);
  }

  void end_separate_headers() {
    if (in_body_) return;
    ++size_;
    end_headers();
  }

  void feed(std::string_view bytes) {
    // Slices keep every stage's buffer small and in cache.
    constexpr std::size_t kSlice = 1 << 14;
    for (std::size_t start = 0; start < bytes.size(); start += kSlice) {
      feed_slice(line_ends_.feed(bytes.substr(start, kSlice)));
    }
  }

  void finish() {
    // SMTP ends the last line, so a file that does not must read the same.
    if (!at_line_start_) feed_slice("\n");
    end_separate_headers();
    part_reader_.splitter().finish();
    body_fields_.finish();
    if (byte_fields_) byte_fields_->finish();
    sink_.end_value(FieldKind::raw_body);
    sink_.number(FieldKind::body_size, static_cast<double>(body_size_));
    sink_.number(FieldKind::size, static_cast<double>(size_));
    for (std::size_t i = 0; i < kDefectNames.size(); ++i) {
      if (context_.defects.has(static_cast<Defect>(i))) {
        sink_.text(FieldKind::defect, kDefectNames[i]);
      }
    }
  }

 private:
  void feed_slice(std::string_view bytes) {
    if (bytes.empty()) return;
    size_ += bytes.size();
    at_line_start_ = bytes.back() == '\n';
    if (!in_body_ && header_reader_.feed(bytes)) end_headers();
    feed_body(bytes);
  }

  void end_headers() {
    in_body_ = true;
    const std::string body_start = header_reader_.finish();
    header_fields_.finish();
    if (byte_fields_) byte_fields_->end_headers();
    part_reader_.splitter().begin_body(
        part_headers_.describe("text/plain", context_.header_decoder, context_.defects), 0);
    feed_body(body_start);
  }

  void feed_body(std::string_view bytes) {
    if (bytes.empty()) return;
    body_size_ += bytes.size();
    sink_.append(FieldKind::raw_body, bytes);
    MimeSplitter& splitter = part_reader_.splitter();
    byte_fields_ ? byte_fields_->feed_body(bytes, splitter) : splitter.feed(bytes);
  }

  FieldSink& sink_;
  ParseContext context_;
  LineEnds line_ends_;
  HeaderReader header_reader_;
  HeaderFields header_fields_;
  PartHeaders part_headers_;
  BodyFields body_fields_;
  PartReader part_reader_;
  /// Null unless the sink wants them.
  std::unique_ptr<ByteFields> byte_fields_;
  bool in_body_ = false;
  bool at_line_start_ = true;
  std::size_t size_ = 0;
  std::size_t body_size_ = 0;
};

MessageParser::MessageParser(const ParserOptions& options, FieldSink& sink, LimitHandler on_limit)
    : stages_(std::make_unique<Stages>(options, sink, std::move(on_limit))) {}

MessageParser::~MessageParser() = default;

void MessageParser::take_as_arriving(const AuthMethods& checked) {
  stages_->take_as_arriving(checked);
}

void MessageParser::take_envelope(const Envelope& envelope) { stages_->take_envelope(envelope); }

void MessageParser::header(std::string_view name, std::string_view value) {
  stages_->header(name, value);
}

void MessageParser::end_headers() { stages_->end_separate_headers(); }

void MessageParser::feed(std::string_view bytes) { stages_->feed(bytes); }

void MessageParser::finish() { stages_->finish(); }

void parse_message(std::string_view message, const ParserOptions& options, FieldSink& sink,
                   const Envelope& envelope) {
  MessageParser parser(options, sink);
  parser.take_envelope(envelope);
  parser.feed(message);
  parser.finish();
}

void parse_as_it_arrived(std::string_view message, const ParserOptions& options, FieldSink& sink,
                         const Envelope& envelope) {
  const std::optional<std::string> untagged = without_own_tags(message, options);
  parse_message(untagged ? std::string_view(*untagged) : message, options, sink, envelope);
}

}  // namespace riddle
