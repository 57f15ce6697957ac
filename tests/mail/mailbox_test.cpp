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

TEST_F(Mailboxes, MboxProseThatLooksLikeADateIsNoNewMessage) {
  for (const std::string prose : {"From 3 May at 09:30 you can book\nhttps://a.example/\n",
                                  "From Mon 3 May at 09:30 onwards\nNote: x\n"}) {
    folder_.write("mbox", kFromLine + "To: a\n\nHi\n\n" + prose);
    EXPECT_EQ(read("mbox").size(), 1) << prose;
    EXPECT_THAT(report_.maybe_merged, IsEmpty());
  }
}

TEST_F(Mailboxes, MboxWithOtherSeparatorsIsSplitOrDrawsAWarning) {
  for (const std::string& line : Strings{"From a@b\n", "From a@b Di  1 Okt 10:00:00 2026\n",
                                         "From jo 2026-09-01 10:00\n", kFromLine + ">From x\n"}) {
    folder_.write("mbox", repeated(line + "To: a\n\nx\n\n", 3));
    EXPECT_EQ(read("mbox"), Strings(3, "To: a\n\nx\n")) << line;
  }
  folder_.write("mbox", kFromLine + "To: a\n\nx\n\nFrom a@b\nTo: b\n\ny\n");
  EXPECT_EQ(read("mbox").size(), 1);
  EXPECT_THAT(report_.maybe_merged, ElementsAre(HasSubstr("mbox")));
}

TEST_F(Mailboxes, OldStyleFromHeaderOpensNoMbox) {
  folder_.write("a.eml", "From : a@b\nTo: c\n\nx");
  EXPECT_THAT(read("a.eml"), ElementsAre("From : a@b\nTo: c\n\nx"));
}

TEST_F(Mailboxes, FromLineBelowAddedHeadersDoesNotEndTheHeaders) {
  const std::string added = "Replied: Tue, 3 Mar 2026\n\tjo@example.org\n";
  const std::string message = "To: a\n\n" + kFromLine + "To: quoted\n";
  for (const std::string name : {"a.eml", "m/cur/1"})
    folder_.write(name, added + kFromLine + message);
  EXPECT_THAT(read("a.eml"), ElementsAre(added + message));
  EXPECT_THAT(read("m"), ElementsAre(added + message));
  folder_.write("a.eml", "X-Note: 1\r\nFrom - Mon Mar 02 09:00:00 2026\r\nTo: a\r\n\r\nx");
  EXPECT_THAT(read("a.eml"), ElementsAre("X-Note: 1\r\nTo: a\r\n\r\nx"));
}

TEST_F(Mailboxes, TextRightAfterTheHeadersIsKeptThoughItStartsWithFrom) {
  for (const std::string& text : Strings{"From now on\nNote: x\n", kFromLine + "Hello\n"}) {
    folder_.write("a.eml", "To: a\n" + text);
    EXPECT_THAT(read("a.eml"), ElementsAre("To: a\n" + text));
  }
}

TEST_F(Mailboxes, DeletedMailAndBookkeepingArePassedOver) {
  write_named({"m/cur/1:2,S", "m/cur/2:2,ST", "m/cur/3,S=9;2,T", "m/new/T"});
  EXPECT_THAT(read("m"), ElementsAre("To: m/cur/1:2,S", "To: m/new/T"));
  EXPECT_EQ(report_.deleted, 2);
  EXPECT_EQ(read("m/cur").size(), 1);
  EXPECT_EQ(read("m/cur/2:2,ST").size(), 1);
  std::string mbox;
  for (const char* header : {"Subject: DON'T DELETE THIS MESSAGE -- FOLDER INTERNAL DATA",
                             "X-Status: AD", "X-Mozilla-Status: 0009", "X-Status: Delivered"}) {
    mbox += kFromLine + header + "\n\n";
  }
  folder_.write("mbox", mbox);
  EXPECT_THAT(read("mbox"), ElementsAre(HasSubstr("Delivered")));
}

TEST_F(Mailboxes, AppleMailsWrappingIsTakenOff) {
  folder_.write("1.emlx", "9       \nTo: a\n\nx\n<?xml version=\"1.0\"?>");
  EXPECT_THAT(read("1.emlx"), ElementsAre("To: a\n\nx\n"));
}

TEST_F(Mailboxes, FolderIsFoundAndKnownByTheNameThatClientsShow) {
  write_named({"é/m/cur/1", "é/m/.Courrier ind&AOk-sirable/cur/2", "é/m/.Papierkorb/cur/3",
               "é/m/.INBOX.&BBoEPgRABDcEOAQ9BDA-/cur/4", "é/m/.Gelöschte Elemente/cur/5"});
  for (const char* path : {"é/m/.Courrier indésirable", "*/m/.Courrier indésirable"}) {
    EXPECT_THAT(read(path), ElementsAre(HasSubstr("cur/2")));
  }
  EXPECT_THAT(read("é/m", {.subfolders = true, .without_unsorted = true, .without_junk = true}),
              ElementsAre("To: é/m/cur/1"));
}

}  // namespace
}  // namespace riddle
