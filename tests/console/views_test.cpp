#include <algorithm>
#include <cstdlib>

#include "base/clock.h"
#include "base/strings.h"
#include "console/http/files.h"
#include "console/http/form.h"
#include "console/views/traffic_chart.h"
#include "rules/explain/text_finder.h"
#include "tests/support.h"

namespace riddle::web {
namespace {

Strings found_in(const std::string& value, const std::string& matched, bool as_words) {
  Strings found;
  for (const auto [begin, end] : TextFinder(value).find(matched, as_words))
    found.push_back(value.substr(begin, end - begin));
  return found;
}

TEST(TextFinder, GivesTheTextAsItWasWritten) {
  EXPECT_EQ(found_in("İ ﬁ STRAßE, Strasse", "strasse", true), (Strings{"STRAßE", "Strasse"}));
  EXPECT_EQ(found_in("a Cafe\u0301 b", "café", true), Strings{"Cafe\u0301"});
  EXPECT_EQ(found_in("fr\u200bee \n\t gift", "free gift", false), Strings{"fr\u200bee \n\t gift"});
  EXPECT_EQ(found_in("无料免费发票", "免费", false), Strings{"免费"});
  EXPECT_EQ(found_in("carefree free", "free", true).size(), 1);
  EXPECT_EQ(found_in("carefree free", "free", false).size(), 2);
  EXPECT_THAT(found_in("a - b", "-", true), testing::Each("-"));
  EXPECT_THAT(found_in("a b", " ", false), IsEmpty());
}

TEST(Form, ComesBackFromItsAddressWithAnyBytes) {
  Random random(3);
  for (int turn = 0; turn < 200; ++turn) {
    Form form;
    for (const char* name : {"a", "b &=", "a"}) {
      std::string value(1 + random.below(9), ' ');
      for (char& c : value) c = static_cast<char>(random.below(256));
      form.fields.emplace_back(name, value);
    }
    EXPECT_EQ(parse_query(address("", form).substr(1)).fields, form.fields);
  }
}

TEST(Form, UploadKeepsItsBytesAndACutOneIsNotReadPast) {
  const std::string content("a\r\n--b\r\n\0\n", 10);
  const std::string body =
      "--bb\r\nContent-Disposition: form-data; name=\"file\"; filename=\"x\"\r\n\r\n" + content +
      "\r\n--bb--\r\n";
  const char* type = "multipart/form-data; boundary=bb";
  EXPECT_EQ(parse_form(type, body)["file"], content);
  for (std::size_t size = 0; size < body.size(); ++size)
    EXPECT_LE(parse_form(type, body.substr(0, size)).fields.size(), 1);
}

TEST(Templates, OnlyTheReportsChartsAreNotEscaped) {
  Strings raw;
  for (const auto& [name, text] : built_in_files()) {
    if (name.starts_with("templates/") && (contains(text, "{{{") || contains(text, "{{&")))
      raw.emplace_back(name);
  }
  EXPECT_EQ(raw, Strings{"templates/learning.html"});
}

// NOLINTBEGIN(concurrency-mt-unsafe): the tests have one thread.
TEST(TrafficChart, ColumnsFollowEachOtherAcrossAChangeOfTheClocks) {
  const std::string before = std::getenv("TZ") == nullptr ? ":/etc/localtime" : std::getenv("TZ");
  ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  ::tzset();
  for (const char* time : {"2027-03-28 09:30", "2027-10-31 09:30"}) {
    const std::time_t now = parse_time(time, 0, false).value_or(0);
    for (const int days : {1, 7, 30}) {
      const std::vector<std::time_t> edges = edges_of_columns(days, now);
      EXPECT_EQ(std::ranges::adjacent_find(edges, std::greater_equal()), edges.end()) << time;
      EXPECT_TRUE(edges[edges.size() - 2] <= now && now < edges.back()) << time;
      if (days == 30) {
        EXPECT_TRUE(local_time(edges.front()).ends_with("00:00")) << time;
      }
    }
  }
  ::setenv("TZ", before.c_str(), 1);
  ::tzset();
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace
}  // namespace riddle::web
