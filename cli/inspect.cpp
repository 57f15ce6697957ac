#include <set>

#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "mail/parser.h"
#include "rules/match/classify.h"

namespace riddle {
namespace {

// Tags and domains repeat by the hundred, and to a rule a repeat means nothing.
std::vector<std::string> shown_values(const Field& field, const std::vector<std::string>& values) {
  if (field.kind != FieldKind::html_tag && field.kind != FieldKind::url_domain) return values;
  std::set<std::string_view> seen;
  std::vector<std::string> distinct;
  for (const std::string& value : values) {
    if (seen.insert(value).second) distinct.push_back(value);
  }
  return distinct;
}

std::string text_of(const Field& field, const std::vector<std::string>& values) {
  const std::string name = printable(to_string(field));
  std::string text;
  for (const std::string& value : values) {
    if (!info(field.kind).streamed()) {
      text += fmt::format("{}: {}\n", name, printable(value));
      continue;
    }
    text += name + ":\n";
    for (const std::string_view line : split(trim(value), '\n')) {
      if (!trim(line).empty()) text += "  | " + printable(trim(line)) + "\n";
    }
  }
  return text;
}

class Inspect : public Command {
 public:
  void declare(Arguments& arguments) override {
    site_.declare_settings(arguments);
    mail_.declare_paths(arguments);
    arguments.add(
        {"-f,--field", "NAME", "Show only this field, which may be a byte field; may be repeated"},
        true, [this](const std::string& name) {
          const std::optional<Field> field = parse_field(name);
          if (!field) fail("unknown field {}", in_quotes(name));
          only_.insert(*field);
        });
    arguments.flag("--raw", "Also show raw.header.* and raw.body", raw_);
    arguments.flag("--json", "Print a line of JSON for each message", json_);
    declare_envelope(arguments, envelope_);
    arguments.examples(
        "  riddle inspect message.eml\n"
        "  riddle inspect --field url.domain ~/Maildir/.Junk");
  }

  int run() override {
    const Reading reading{site_.settings().parser, envelope_};
    const auto handle = [&](const StoredMessage& message) -> Delivery {
      // As it is stored, with any tags.
      FieldValues values(std::ranges::any_of(
          only_, [](const Field& field) { return info(field.kind).is_of_other_filter(); }));
      emit_envelope(reading.envelope, values);
      parse_message(message.bytes, reading.options, values, envelope_);
      return [text = render(message.source, values)] { print(text); };
    };
    return tell_of_skipped(read_mailboxes(mail_.mailboxes(), mail_.threads(), handle));
  }

 private:
  std::string render(const std::string& source, const FieldValues& values) const {
    Json fields = Json::object();
    std::string text = "== " + printable(source) + "\n";
    for (const auto& [field, all] : values.all()) {
      const bool wanted =
          only_.empty() ? raw_ || info(field.kind).type != FieldType::raw : only_.contains(field);
      if (!wanted) continue;
      if (json_) {
        // Each field comes once, so the search for its key can be spared.
        fields.get_ref<Json::object_t&>().emplace_back(to_string(field), shown_values(field, all));
      } else {
        text += text_of(field, shown_values(field, all));
      }
    }
    return json_ ? json_line({{"source", source}, {"fields", std::move(fields)}}) : text;
  }

  SiteOptions site_;
  MailOptions mail_;
  Envelope envelope_;
  std::set<Field> only_;
  bool raw_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_inspect() { return std::make_unique<Inspect>(); }

}  // namespace riddle
