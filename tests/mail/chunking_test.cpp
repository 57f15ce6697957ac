#include "base/strings.h"
#include "mail/parser.h"
#include "tests/support.h"

namespace riddle {
namespace {

// Makes up messages that are mostly well-formed, with every kind of fault now and then.
class MessageMaker {
 public:
  explicit MessageMaker(Random& random) : random_(random) {}

  std::string message() {
    std::string text =
        "Subject: " + some({"hi ", "=?utf-8?q?=C3?= ", "=?utf-8?b?lg==?=", "\n ", "é"}, 5) + "\n";
    text += "From: " + some({"\"A, B\" ", "<a@b.example>", "(c)", ", ", "d@é.example"}, 4) + "\n" +
            entity(0);
    while (random_.chance(0.3)) text.erase(random_.below(text.size()), 1 + random_.below(4));
    return text;
  }

 private:
  std::string some(const Strings& pieces, std::size_t most) {
    std::string text;
    for (std::size_t left = random_.below(most + 1); left > 0; --left) text += random_.pick(pieces);
    return text;
  }

  std::string entity(int depth) {
    const std::size_t kind = random_.below(depth < 3 ? 6 : 3);
    if (kind < 3) return leaf();
    if (kind == 3)
      return "Content-Type: message/rfc822\n" +
             some({"Content-Transfer-Encoding: quoted-printable\n"}, 1) + "\n" + entity(depth + 1);
    const std::string boundary = "b" + std::to_string(random_.below(3));
    std::string text =
        "Content-Type: multipart/mixed;\n boundary=" + boundary + "\n\n" + some({"preamble\n"}, 1);
    for (std::size_t left = random_.below(4); left > 0; --left) {
      text += "--" + boundary + some({" "}, 1) + "\n" + entity(depth + 1) + "\n";
    }
    return text + (random_.chance(0.8) ? "--" + boundary + "--\n" : "");
  }

  std::string leaf() {
    return "Content-Type: " +
           random_.pick(Strings{"text/plain", "text/html", "text/html", "image/x; name=a.b",
                                "text/calendar", "text/plain; format=flowed; delsp=yes"}) +
           "; charset=" +
           random_.pick(Strings{"utf-8", "latin1", "shift_jis", "iso-2022-jp", "utf-16", "utf-7",
                                "gbk", ""}) +
           "\nContent-Transfer-Encoding: " +
           random_.pick(Strings{"8bit", "8bit", "base64", "quoted-printable"}) + "\n\n" +
           some({"Word ",
                 "\n",
                 "\n-",
                 "--b1",
                 "=\n",
                 "=C3=A9",
                 "=",
                 "é",
                 "日",
                 "\xff",
                 "\x1b$B",
                 "\x1b(B",
                 "+AOk",
                 "<b>",
                 "</b>",
                 "<p>",
                 "<",
                 ">",
                 "<!--",
                 "-->",
                 "&amp",
                 "&#233;",
                 "&",
                 ";",
                 "<a href=\"http://a.example/&amp;",
                 "\">",
                 "http://",
                 "www.",
                 "x.example",
                 "<style>",
                 "</style>",
                 "<div hidden>",
                 "</div>",
                 "YWJj",
                 "/",
                 "\n ",
                 "\\",
                 "\xef\xbb\xbf",
                 "<meta charset=gbk>",
                 "<!--[if ",
                 "<i style=font-size:0>",
                 std::string(1, '\0'),
                 std::string(1100, 'x')},
                25);
  }

  Random& random_;
};

FieldValues parse_in_chunks(std::string_view message, std::size_t longest, Random& random) {
  const ParserOptions options;
  FieldValues values;
  MessageParser parser(options, values);
  for (const std::string_view chunk : chunks_of(message, longest, random)) parser.feed(chunk);
  parser.finish();
  return values;
}

TEST(Parser, AnyChunkingAndEitherLineEndGiveTheSameFields) {
  Random random(2);
  MessageMaker maker(random);
  for (int round = 0; round < 1500; ++round) {
    const std::string message = maker.message();
    const FieldValues whole = fields_of(message);
    const std::string on_the_wire = join(split(message, '\n'), "\r\n");
    ASSERT_EQ(parse_in_chunks(message, 1, random).all(), whole.all()) << printable(message);
    ASSERT_EQ(parse_in_chunks(on_the_wire, 1 + random.below(200), random).all(), whole.all())
        << printable(message);
    for (const auto& [field, values] : whole.all()) {
      if (info(field.kind).type == FieldType::raw) continue;
      for (const std::string& value : values)
        ASSERT_EQ(utf8_prefix(value), value.size()) << printable(message);
    }
  }
}

TEST(Parser, HeadersFromAnMtaGiveTheSameFieldsAsTheStoredMessage) {
  const ParserOptions options;
  FieldValues live;
  MessageParser parser(options, live);
  parser.header("Subject", " a\n\tb");
  parser.header("Content-Type", " text/html");
  parser.end_headers();
  parser.feed("<b>x</b>\r\n");
  parser.finish();
  EXPECT_EQ(live.all(), fields_of("Subject: a\n\tb\nContent-Type: text/html\n\n<b>x</b>").all());
}

}  // namespace
}  // namespace riddle
