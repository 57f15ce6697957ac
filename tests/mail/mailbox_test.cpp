#include <filesystem>

#include "mail/mailbox/mailbox_reader.h"
#include "tests/support.h"

namespace riddle {
namespace {

const std::string kFromLine = "From jo@example.org Mon Mar  2 09:00:00 2026\n";

class Mailboxes : public testing::Test {
 protected:
  Strings read(const std::string& name, const MailboxOptions& options = {}) {
    Strings messages;
    const std::vector mailboxes{find_mailbox(folder_.path(name), options)};
    report_ = read_mailboxes(mailboxes, 2, [&](const StoredMessage& message) -> Delivery {
      return [&, bytes = message.bytes] {
        messages.push_back(bytes);
        sources_.push_back(message.source.substr(folder_.path().size()));
      };
    });
    return messages;
  }

  void write_named(const Strings& names) {
    for (const std::string& name : names) folder_.write(name, "To: " + name);
  }

  TempFolder folder_;
  ReadReport report_;
  Strings sources_;
};

TEST_F(Mailboxes, MaildirIsOnlyCurAndNew) {
  write_named({"m/new/1", "m/cur/2:2,S", "m/tmp/3", "m/dovecot-uidlist", "m/dovecot.index",
               "m/.Work/cur/4"});
  EXPECT_THAT(read("m"), ElementsAre("To: m/cur/2:2,S", "To: m/new/1"));
  EXPECT_THAT(report_.not_mail, IsEmpty());
}

TEST_F(Mailboxes, TrashDraftsSentAndJunkAreHamOnlyWhenNamed) {
  write_named({"m/cur/1", "m/.Work/cur/2", "m/.Trash/cur/3", "m/.Trash.Old/cur/4",
               "m/.Drafts/cur/5", "m/.INBOX.Sent/cur/6", "m/.Junk/cur/7"});
  const MailboxOptions as_ham{.subfolders = true, .without_unsorted = true, .without_junk = true};
  EXPECT_THAT(read("m", as_ham), ElementsAre("To: m/cur/1", "To: m/.Work/cur/2"));
  EXPECT_THAT(read("m/.*", as_ham), ElementsAre("To: m/.Work/cur/2"));
  EXPECT_THAT(read("m/.Trash", as_ham), ElementsAre("To: m/.Trash/cur/3"));
  EXPECT_THAT(read("*/.Junk", as_ham), ElementsAre("To: m/.Junk/cur/7"));
  EXPECT_EQ(read("m", {.subfolders = true}).size(), 7);
}

TEST_F(Mailboxes, FilesThatAreNotMailOrCannotBeReadAreNamed) {
  write_named({"f/a.eml", "f/spam.1"});
  folder_.write("f/notes.txt", "Shopping: milk\n");
  folder_.write("f/empty", "");
  std::filesystem::create_symlink("nowhere", folder_.path("f/broken"));
  EXPECT_THAT(read("f"), ElementsAre("To: f/a.eml", "To: f/spam.1"));
  EXPECT_THAT(report_.not_mail, ElementsAre(HasSubstr("f/empty"), HasSubstr("f/notes.txt")));
  EXPECT_THAT(report_.failures, ElementsAre(HasSubstr("f/broken: cannot read")));
}

TEST_F(Mailboxes, EmptyOrMissingIsAnErrorThatSaysSo) {
  write_named({"top/inner/1"});
  std::filesystem::create_directories(folder_.path("m/cur"));
  folder_.write("mbox", "");
  EXPECT_THAT(error_of([&] { read("nothing*"); }), HasSubstr("no such mailbox"));
  EXPECT_THAT(error_of([&] { read("m"); }), HasSubstr("the mailbox is empty"));
  EXPECT_THAT(error_of([&] { read("mbox"); }), HasSubstr("the mailbox is empty"));
  EXPECT_THAT(error_of([&] { read("top"); }), HasSubstr("--subfolders"));
}

TEST_F(Mailboxes, SavedMessageMayOpenWithAByteOrderMarkOrBlankLines) {
  folder_.write("a.eml", "\ufeff\r\nTo: a\r\n\r\nhi");
  EXPECT_THAT(read("a.eml"), ElementsAre("To: a\r\n\r\nhi"));
}

TEST_F(Mailboxes, SavedMessageMayEndItsLinesInCr) {
  folder_.write("a.eml", "X: 1\rTo: a\r\rhi");
  EXPECT_THAT(read("a.eml"), ElementsAre("X: 1\nTo: a\n\nhi"));
}

TEST_F(Mailboxes, MboxBodyLineStartingWithFromIsNoNewMessage) {
  folder_.write("mbox",
                kFromLine +
                    "To: a\n\nFrom here on, at 10:30\nNote: x\n>From me\n>>From you\n> From\n\n" +
                    kFromLine + "To: b\n\nend\n");
  EXPECT_THAT(read("mbox"),
              ElementsAre("To: a\n\nFrom here on, at 10:30\nNote: x\nFrom me\n>From you\n> From\n",
                          "To: b\n\nend\n"));
  EXPECT_THAT(sources_, ElementsAre("mbox:1", "mbox:2"));
}

TEST_F(Mailboxes, MboxContentLengthIsBelievedOnlyIfItFits) {
  const std::string quoted = kFromLine + "To: inner\n";
  const std::string first =
      "To: a\nContent-Length: " + std::to_string(quoted.size()) + "\n\n" + quoted;
  const std::string second = "To: b\nContent-Length: 30\n\nshort\n";
  folder_.write("mbox",
                kFromLine + first + "\n" + kFromLine + second + "\n" + kFromLine + "To: c\n");
  EXPECT_THAT(read("mbox"), ElementsAre(first, second, "To: c\n"));
}

TEST_F(Mailboxes, MboxFromThunderbirdOnWindowsIsRead) {
  folder_.write(
      "mbox",
      "From - Mon Mar 02 09:00:00 2026\r\nTo: a\r\n\r\nx\r\n\r\nFrom \r\nTo: b\r\n\r\ny\r\n");
  EXPECT_THAT(read("mbox"), ElementsAre("To: a\r\n\r\nx\r\n", "To: b\r\n\r\ny\r\n"));
}

TEST_F(Mailboxes, LargeMboxComesInOrder) {
  Strings messages;
  std::string mbox;
  for (std::size_t i = 0; i < 500; ++i) {
    messages.push_back("To: " + std::to_string(i) + "\n\n" + std::string(i * 7, 'x') + "\n");
    mbox += kFromLine + messages.back() + "\n";
  }
  folder_.write("mbox", mbox);
  EXPECT_EQ(read("mbox"), messages);
}

}  // namespace
}  // namespace riddle
