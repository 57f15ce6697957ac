#include <filesystem>
#include <numeric>

#include "base/clock.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "base/yaml/diagnostics.h"
#include "tests/support.h"

namespace riddle {
namespace {

TEST(Printable, EscapesWhatCouldActOnATerminal) {
  EXPECT_EQ(printable("a\x1b[31m\r\n\x7f\xff \u009b \u202e ü 日本"),
            R"(a\x1b[31m\x0d\n\x7f\xff \u{9b} \u{202e} ü 日本)");
}

TEST(ParseTime, TakesAnAgeOrADayWithOrWithoutItsTime) {
  constexpr std::time_t kNow = 1'800'000'000;
  EXPECT_EQ(parse_time("90s", kNow, false), kNow - 90);
  EXPECT_EQ(parse_time(" 1.5 H", kNow, false), kNow - 5400);
  EXPECT_EQ(parse_time("1e30w", kNow, false), 0);
  const std::time_t start = parse_time("2027-01-31", kNow, false).value_or(0);
  EXPECT_EQ(local_time(start), "2027-01-31 00:00");
  EXPECT_EQ(parse_time("2027-01-31", kNow, true), start + kSecondsPerDay);
  EXPECT_EQ(parse_time("2027-01-31T00:30:05", kNow, true), start + 1805);
  for (const char* text : {"", "d", "2", "-1d", "2027-02-30", "2027-01-31 25:00", "31.01.2027"})
    EXPECT_EQ(parse_time(text, kNow, false), std::nullopt) << text;
}

TEST(Suggest, NamesTheNearestChoiceOrElseAll) {
  const std::vector<std::string_view> choices{"subject", "body"};
  EXPECT_EQ(suggest("Subejct", choices), "; did you mean \"subject\"?");
  EXPECT_EQ(suggest("zzz", choices), "; use one of: subject, body");
}

TEST(TextFile, LosesItsByteOrderMarkAndCarriageReturns) {
  const TempFolder folder;
  EXPECT_EQ(read_text_file(folder.write("a", "\ufeffone\r\ntwo\rthree"), 1), "one\ntwo\nthree");
}

TEST(TextFile, InAnotherEncodingIsRefusedWithThePlace) {
  const TempFolder folder;
  EXPECT_THAT(error_of([&] { read_text_file(folder.write("a", "ok\nca\xe9"), 1); }),
              HasSubstr("a:2:3: this is not UTF-8 text"));
}

TEST(Error, KeepsThePlaceAndTheSystemsCauseAsData) {
  const TempFolder folder;
  Diagnostics diagnostics;
  for (const std::string& path : {folder.write("a:1:1: b", "ok\nca\xe9"), folder.path("none")}) {
    try {
      read_text_file(path, 1);
    } catch (const Error& error) {
      diagnostics.error(error);
    }
  }
  const std::vector<Diagnostic> found = diagnostics.sorted();
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(
      std::tuple(found[0].path, found[0].where.line, found[0].where.column, found[0].cause),
      std::tuple(folder.path("a:1:1: b"), 2, 3, "this is not UTF-8 text; save the file as UTF-8"));
  EXPECT_FALSE(found[0].code);
  EXPECT_EQ(found[1].code, std::errc::no_such_file_or_directory);
}

TEST(ReplaceFile, KeepsTheModeAndALinkAndLeavesNoDraft) {
  namespace fs = std::filesystem;
  const TempFolder folder;
  const std::string target = folder.write("target", "old");
  fs::permissions(target, fs::perms(0604));
  fs::create_symlink("target", folder.path("link"));
  replace_file(folder.path("link"), "new", 0640);
  EXPECT_EQ(read_text_file(target, 1), "new");
  EXPECT_EQ(fs::status(target).permissions(), fs::perms(0604));
  EXPECT_TRUE(fs::is_symlink(folder.path("link")));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(RunInOrder, DeliversInTheOrderOfTheJobs) {
  std::vector<int> delivered;
  int next = 0;
  run_in_order(4, [&]() -> Job {
    if (next == 2000) return nullptr;
    return
        [&, number = next++]() -> Delivery { return [&, number] { delivered.push_back(number); }; };
  });
  std::vector<int> expected(2000);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(delivered, expected);
}

TEST(RunInOrder, StopsAtAFailureAndRethrowsIt) {
  int next = 0;
  const auto endless_jobs = [&]() -> Job {
    return [number = next++]() -> Delivery {
      if (number == 50) throw Error("job 50");
      return [] {};
    };
  };
  EXPECT_EQ(error_of([&] { run_in_order(4, endless_jobs); }), "job 50");
}

}  // namespace
}  // namespace riddle
