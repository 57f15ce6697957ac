#include "base/cache.h"

#include <filesystem>

#include "base/files.h"
#include "tests/support.h"

namespace riddle {
namespace {

class Cache : public WithCache {
 protected:
  // What the cache has for the key, or else `fresh`.
  static std::string ask(std::string_view key, const std::string& fresh) {
    return CacheEntry(key).read_or([&] { return fresh; }, {});
  }

  std::vector<std::filesystem::path> files() const {
    return {std::filesystem::directory_iterator(folder_), {}};
  }

  std::string folder_ = home_.path("cache/riddle");
};

TEST_F(Cache, GivesEachKeyItsFirstResult) {
  const std::string bytes("1\n\0\xff", 4);
  EXPECT_EQ(ask("a\n", bytes), bytes);
  EXPECT_EQ(ask("b", ""), "");
  EXPECT_EQ(ask("a\n", "later"), bytes);
  EXPECT_EQ(ask("b", "later"), "");
}

TEST_F(Cache, KeepsOnlyTheLastVersionOfAKey) {
  CacheEntry("a", "1").write("old");
  EXPECT_EQ(CacheEntry("a", "2").read(), std::nullopt);
  CacheEntry("a", "2").write("new");
  EXPECT_EQ(CacheEntry("a", "2").read(), "new");
  EXPECT_EQ(files().size(), 1);
}

TEST_F(Cache, KeepsNoQuickResult) {
  CacheEntry("a").read_or([] { return "quick"; }, std::chrono::hours(1));
  EXPECT_EQ(ask("a", "later"), "later");
}

TEST_F(Cache, ReplacesAFileThatIsCutOrChangedAnywhere) {
  ask("key", "old");
  const std::string path = files().at(0);
  const std::string whole = read_file(path, 1);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const std::string& damaged :
         {whole.substr(0, at), std::string(whole).replace(at, 1, "?")}) {
      replace_file(path, damaged, 0600);
      EXPECT_EQ(ask("key", "new"), "new") << damaged;
      EXPECT_EQ(ask("key", "later"), "new") << damaged;
    }
  }
}

TEST_F(Cache, TrustsNothingThatAnybodyMayWrite) {
  ask("a", "old");
  std::filesystem::permissions(files().at(0), std::filesystem::perms::all);
  EXPECT_EQ(ask("a", "new"), "new");
  EXPECT_EQ(ask("a", "later"), "new");
  std::filesystem::permissions(folder_, std::filesystem::perms::all);
  EXPECT_EQ(ask("a", "later"), "later");
}

TEST_F(Cache, DropsWhatWasUsedLongestAgo) {
  for (const bool by_size : {false, true}) {
    std::filesystem::remove_all(folder_);
    ask("used", "old");
    ask("unused", "old");
    const auto now = std::filesystem::file_time_type::clock::now();
    for (const auto& path : files())
      std::filesystem::last_write_time(path, now - std::chrono::days(2));
    for (std::size_t i = 0; i < (by_size ? 1 : kMaxCachedResults - 2); ++i) {
      const std::string path = home_.write(fmt::format("cache/riddle/{}", i), "");
      if (by_size) std::filesystem::resize_file(path, kMaxCachedMegabytes << 20);
      std::filesystem::last_write_time(path, now - std::chrono::days(1));
    }
    ask("used", "later");
    ask("one more", "");
    EXPECT_EQ(files().size(), by_size ? 2 : kMaxCachedResults);
    EXPECT_EQ(ask("used", "later"), "old");
    EXPECT_EQ(ask("unused", "later"), "later");
  }
}

}  // namespace
}  // namespace riddle
