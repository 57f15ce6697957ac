#include "rules/check/examples.h"

#include "base/yaml/yaml_reader.h"
#include "mail/fields/domain.h"
#include "mail/fields/envelope.h"
#include "mail/mime/part.h"
#include "mail/parser.h"
#include "rules/file/rule_writer.h"
#include "rules/match/scan.h"

namespace riddle {
namespace {

using enum FieldKind;

// Passes on what the parser derives, except for the fields that the example sets itself.
class DerivedFields : public FieldSink {
 public:
  DerivedFields(Scan& scan, const FieldKinds& set_directly) : scan_(scan), set_(set_directly) {}

  bool wants(FieldRef field) const override { return !set_.has(field.kind); }
  bool wants_byte_fields() const override { return scan_.wants_byte_fields(); }
  void text(FieldRef field, std::string_view value) override {
    if (wants(field)) scan_.text(field, value);
  }
  void number(FieldKind kind, double value) override {
    if (wants(kind)) scan_.number(kind, value);
  }
  void append(FieldKind kind, std::string_view piece) override { scan_.append(kind, piece); }
  void end_value(FieldKind kind) override { scan_.end_value(kind); }

 private:
  Scan& scan_;
  const FieldKinds& set_;
};

class ExampleMessage {
 public:
  explicit ExampleMessage(Scan& scan) : scan_(scan) {}

  void add(const Field& field, const std::string& value) {
    const FieldKind kind = field.kind;
    if (kind == header || kind == raw_header) {
      headers_.emplace_back(field.name, value);
    } else if (kind == subject || kind == from || kind == to || kind == cc || kind == reply_to) {
      headers_.emplace_back(kind == reply_to ? "reply-to" : info(kind).name, value);
    } else if (kind == subject_shown) {
      headers_.emplace_back("subject", value);
    } else if (info(kind).streamed()) {
      body_ += value + "\n";
    } else if (kind == mail_from) {
      envelope_.mail_from = value;
    } else if (kind == rcpt || kind == rcpt_every) {
      envelope_.recipients.push_back(value);
    } else {
      set_directly(field, value);
    }
  }

  void finish(ParserOptions options) {
    DerivedFields sink(scan_, set_directly_);
    emit_envelope(envelope_, sink);
    if (attachments_ > 0) {
      sink.number(attachment_count, static_cast<double>(attachments_));
      set_directly_.add(attachment_count);
    }
    options.default_charset = "utf-8";
    MessageParser parser(options, sink);
    parser.take_envelope(envelope_);
    for (const auto& [name, value] : headers_) parser.header(name, value);
    parser.end_headers();
    parser.feed(body_);
    parser.finish();
    for (const FieldInfo& field : field_table()) scan_.close(field.closes);
  }

 private:
  void set_directly(const Field& field, const std::string& value) {
    if (field.kind == url || field.kind == url_shown) {
      body_ += value + "\n";
    } else {
      set_directly_.add(field.kind);
    }
    if (info(field.kind).type == FieldType::number) {
      scan_.number(field.kind, parse_quantity(value).value_or(0));
      return;
    }
    scan_.text(field.ref(), value);
    if (field.kind == url_domain) {
      emit_domain(url_domain, registered_domain(spellings_of(value).ascii), scan_);
    } else if (field.kind == attachment_name) {
      ++attachments_;
      if (!extension_of(value).empty()) scan_.text(attachment_extension, extension_of(value));
    }
  }

  Scan& scan_;
  FieldKinds set_directly_;
  Envelope envelope_;
  std::vector<std::pair<std::string, std::string>> headers_;
  std::string body_;
  std::size_t attachments_ = 0;
};

std::string first_failed(const Matcher& matcher, const Scan& scan, NodeId root) {
  NodeId child = matcher.node(root).first;
  while (scan.truth_of(child) == Truth::yes) ++child;
  return to_sentence(*matcher.node(child).source);
}

}  // namespace

std::size_t run_examples(const Matcher& matcher, const ParserOptions& options,
                         Diagnostics& diagnostics) {
  std::size_t count = 0;
  for (const auto& [rule, set, root] : matcher.rules()) {
    for (const RuleExample& example : rule->examples) {
      ++count;
      // An example holds as well after a rule has expired.
      Scan scan(matcher, nullptr, 0);
      ExampleMessage message(scan);
      for (const auto& [field, value] : example.values) message.add(field, value);
      message.finish(options);
      if ((scan.truth_of(root) == Truth::yes) == example.matches) continue;
      diagnostics.error(
          set->path, example.where,
          example.matches
              ? fmt::format("rule \"{}\" does not match this example; it fails at: {}", rule->id,
                            first_failed(matcher, scan, root))
              : fmt::format("rule \"{}\" matches this no_match example; tighten the rule",
                            rule->id));
    }
  }
  return count;
}

}  // namespace riddle
