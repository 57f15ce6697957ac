// The fields that rules can test, and the sink through which the parser hands them on.
#pragma once

#include <array>
#include <bitset>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace riddle {

/// The points of an SMTP transaction at which more fields are complete.
enum class Stage : std::uint8_t { connect, helo, mail, recipients, headers, end };
constexpr std::size_t kStageCount = 6;

/// `bytes` is for the fields that show a message as another filter sees it.
enum class FieldType : std::uint8_t { text, address, domain, ip, number, raw, bytes };

/// Whether values are compared unfolded, and need not be UTF-8.
constexpr bool keeps_bytes(FieldType type) {
  return type == FieldType::raw || type == FieldType::bytes;
}

/// What the learner may take from a field.
enum class Learn : std::uint8_t { nothing, words, phrases, values, category, number };

/// How many values of a field well-formed mail can have.
enum class Values : std::uint8_t { one, many };

enum class FieldKind : std::uint8_t {
#define FIELD(kind, ...) kind,
#include "mail/field_table.def"
#undef FIELD
};

struct FieldInfo {
  FieldKind kind;
  /// Ends in a dot if the rule supplies the rest, as in `header.list-id`.
  std::string_view name;
  FieldType type;
  /// No value arrives after this stage.
  Stage closes;
  /// Whether well-formed mail has at most one value.
  bool single;
  Learn learn;
  std::string_view summary;

  bool takes_name() const { return name.ends_with('.'); }
  bool in_envelope() const { return closes < Stage::headers; }
  /// The byte fields, and the one that is derived from them.
  bool is_of_other_filter() const {
    return type == FieldType::bytes || kind == FieldKind::sa_uri_domain;
  }
  /// Whether values arrive in pieces, because they can be as long as the message.
  bool streamed() const {
    return kind == FieldKind::body || kind == FieldKind::body_shown || kind == FieldKind::raw_body;
  }
};

inline constexpr auto kFields = std::to_array<FieldInfo>({
#define FIELD(kind, name, type, closes, values, learn, summary)                            \
  {FieldKind::kind, name,   FieldType::type, Stage::closes, Values::values == Values::one, \
   Learn::learn,    summary},
#include "mail/field_table.def"
#undef FIELD
});
constexpr std::size_t kFieldKindCount = kFields.size();

inline std::span<const FieldInfo> field_table() { return kFields; }
inline const FieldInfo& info(FieldKind kind) { return kFields[static_cast<std::size_t>(kind)]; }

/// A field whose name, if it takes one, is held by someone else.
struct FieldRef {
  // NOLINTNEXTLINE(google-explicit-constructor): most fields are just their kind.
  FieldRef(FieldKind field_kind, std::string_view field_name = {})
      : kind(field_kind), name(field_name) {}

  FieldKind kind;
  std::string_view name;
};

struct Field {
  FieldKind kind = FieldKind::body;
  /// The name of the header or macro, in lower case.
  std::string name;

  FieldRef ref() const { return {kind, name}; }
  auto operator<=>(const Field&) const = default;
};

class FieldKinds {
 public:
  bool has(FieldKind kind) const { return kinds_[static_cast<std::size_t>(kind)]; }
  void add(FieldKind kind) { kinds_[static_cast<std::size_t>(kind)] = true; }
  bool has_all(const FieldKinds& other) const { return (other.kinds_ & ~kinds_).none(); }
  FieldKinds& operator|=(const FieldKinds& other) {
    kinds_ |= other.kinds_;
    return *this;
  }

 private:
  std::bitset<kFieldKindCount> kinds_;
};

const FieldKinds& fields_closing_at(Stage stage);

/// Reads a field as rules spell it.
std::optional<Field> parse_field(std::string_view text);
std::string to_string(const Field& field);
std::string_view to_string(Stage stage);

/// Receives the fields of one message. Text is valid UTF-8, except in raw and byte fields.
class FieldSink {
 public:
  virtual ~FieldSink() = default;

  /// Lets the parser skip work. A sink must still put up with fields that it does not want.
  virtual bool wants(FieldRef field) const = 0;
  /// Whether it wants `domain`, or any domain above it, as a value of the field.
  virtual bool wants_part_of(FieldKind kind, std::string_view /*domain*/) const {
    return wants(kind);
  }
  /// Unless it says so, none of those is even looked for.
  virtual bool wants_byte_fields() const { return false; }
  virtual void text(FieldRef field, std::string_view value) = 0;
  virtual void number(FieldKind kind, double value) = 0;
  /// The next piece of a streamed field's value. Text is never cut inside a character.
  virtual void append(FieldKind kind, std::string_view piece) = 0;
  virtual void end_value(FieldKind kind) = 0;
};

}  // namespace riddle
