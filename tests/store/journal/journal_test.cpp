#include "store/journal/erasure.h"
#include "store/journal/format.h"
#include "store/journal/search.h"
#include "tests/support.h"

namespace riddle {
namespace {

class JournalFormat : public testing::Test {
 protected:
  JournalFormat() { database_.run("INSERT INTO messages (id, subject) VALUES (1, 'kept')"); }

  static std::vector<std::string_view> todays_and(std::initializer_list<std::string_view> later) {
    std::vector<std::string_view> steps(journal_migrations().begin(), journal_migrations().end());
    steps.insert(steps.end(), later);
    return steps;
  }

  std::size_t version() { return database_.integer("PRAGMA user_version"); }

  TempFolder folder_;
  JournalPaths paths_{Settings{.state = folder_.path("state")}};
  Database database_ = create_journal(paths_);
};

TEST_F(JournalFormat, MigrationTakesEachStepOnceAndKeepsTheRows) {
  const auto steps = todays_and(
      {"ALTER TABLE messages ADD size INTEGER DEFAULT 1", "UPDATE messages SET size = size + 1"});
  migrate(database_, steps);
  migrate(database_, steps);
  EXPECT_EQ(version(), steps.size());
  EXPECT_EQ(database_.integer("SELECT size FROM messages WHERE subject = 'kept'"), 2);
  EXPECT_THAT(error_of([&] { open_journal(paths_); }), HasSubstr("upgrade"));
}

TEST_F(JournalFormat, MigrationThatFailsChangesNothing) {
  const auto steps = todays_and({"DELETE FROM messages", "UPDATE nowhere SET a = 1"});
  EXPECT_THAT(error_of([&] { migrate(database_, steps); }), HasSubstr("nowhere"));
  EXPECT_EQ(version(), journal_migrations().size());
  EXPECT_EQ(open_journal(paths_).integer("SELECT count(*) FROM messages"), 1);
}

TEST(JournalOfTheFirstVersion, OpensWithItsRowsAndNoChecks) {
  const TempFolder folder;
  const JournalPaths paths(Settings{.state = folder.path("state")});
  {
    Database old(folder.write("state/journal/journal.db", ""), std::chrono::seconds(1));
    migrate(old, journal_migrations().first(1));
    old.run("INSERT INTO messages (id, subject) VALUES (1, 'kept')");
  }
  Database journal = open_journal(paths);
  const JournalEntry entry = read_entry(journal, 1).value_or(JournalEntry{});
  EXPECT_EQ(entry.subject, "kept");
  EXPECT_TRUE(entry.checks.empty());
}

TEST(PackedTexts, ComeBackAsTheyWereAndACutColumnIsNotReadPast) {
  const Strings texts{"", std::string("a\0b", 3), repeated("\xff", 300)};
  std::string packed;
  pack_texts(texts, packed);
  std::string_view whole = packed;
  EXPECT_EQ(unpack_texts(whole), texts);
  for (std::size_t size = 0; size < packed.size(); ++size) {
    std::string_view cut = std::string_view(packed).substr(0, size);
    EXPECT_NE(unpack_texts(cut), texts);
    EXPECT_THAT(cut, IsEmpty());
  }
}

TEST(AddressFinder, FindsOnlyTheWholeAddressInAnySpelling) {
  const AddressFinder finder("<Al@Bücher.example>", "+");
  for (const char* text : {"al@bücher.example", "To: <AL+shop@xn--bcher-kva.example>.",
                           "ask al@xn--bcher-kva.example."}) {
    EXPECT_TRUE(finder.is_in(text)) << text;
  }
  for (const char* text : {"val@bücher.example", "x.al@bücher.example", "al@bücher.example.org",
                           "al@bücher.examples", "al-x@bücher.example", "al+"}) {
    EXPECT_FALSE(finder.is_in(text)) << text;
  }
}

}  // namespace
}  // namespace riddle
