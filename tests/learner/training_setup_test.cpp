#include "learner/training_setup.h"

#include <map>

#include "base/hash.h"
#include "learner/corpus/bare_note.h"
#include "rules/match/classify.h"
#include "tests/support.h"

namespace riddle {
namespace {

// Every fourth message is spam, and near-copies come in threes among the first sixty.
Corpus made_up_corpus(Row size) {
  Corpus corpus{.labels = {"ham", "spam"}};
  for (Row row = 0; row < size; ++row) {
    corpus.samples.push_back({.label = static_cast<LabelId>(row % 4 == 0 ? 1 : 0),
                              .cluster = row < 60 ? row % 20 : row,
                              .identity = hash_of(std::to_string(row))});
  }
  return corpus;
}

std::map<Row, std::size_t> fold_by_row(const Corpus& corpus, std::uint64_t seed) {
  std::map<Row, std::size_t> found;
  const auto folds = make_folds(corpus, corpus.all_rows(), 5, seed);
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    for (const Row row : folds[fold]) EXPECT_TRUE(found.emplace(row, fold).second);
  }
  return found;
}

TEST(Folds, AreAlikeInLabelsAndKeepClustersWhole) {
  const Corpus corpus = made_up_corpus(400);
  const auto folds = fold_by_row(corpus, 1);
  std::vector<Counts> sizes(5, Counts(2));
  for (const Row row : corpus.all_rows()) {
    ++sizes[folds.at(row)][corpus.samples[row].label];
    EXPECT_EQ(folds.at(row), folds.at(corpus.samples[row].cluster));
  }
  for (const Counts& size : sizes)
    EXPECT_THAT(size, ElementsAre(testing::DoubleNear(60, 2), testing::DoubleNear(20, 2)));
}

TEST(Folds, HardlyChangeWithOneMessageButDoWithTheSeed) {
  const auto before = fold_by_row(made_up_corpus(400), 1);
  const auto count_moved = [&](const std::map<Row, std::size_t>& after) {
    return std::ranges::count_if(before,
                                 [&](auto one) { return after.at(one.first) != one.second; });
  };
  Corpus misfiled = made_up_corpus(400);
  misfiled.samples[100].label = 0;
  EXPECT_LE(count_moved(fold_by_row(misfiled, 1)), 15);
  EXPECT_LE(count_moved(fold_by_row(made_up_corpus(401), 1)), 15);
  EXPECT_GT(count_moved(fold_by_row(made_up_corpus(400), 2)), 250);
}

TEST(Folds, PartTwoClusters) {
  Corpus corpus = made_up_corpus(8);
  for (Sample& sample : corpus.samples) sample.cluster = 1 - sample.label;
  const auto folds = fold_by_row(corpus, 1);
  EXPECT_NE(folds.at(0), folds.at(1));
}

TEST(LabelSupport, ComesFromTheOriginNearCopiesAndCorrections) {
  using enum LabelSupport;
  const Corpus corpus{.labels = {"ham", "spam"},
                      .samples = {{.cluster = 0, .origin = 1},
                                  {.cluster = 1, .origin = 1},
                                  {.cluster = 2, .origin = 2},
                                  {.cluster = 3, .origin = 3},
                                  {.label = 1, .cluster = 4, .origin = 3},
                                  {.cluster = 4, .origin = 4},
                                  {.cluster = 6, .origin = 3, .weight = 3},
                                  {.cluster = 7}}};
  EXPECT_THAT(label_support_among(corpus, corpus.all_rows()),
              ElementsAre(strong, strong, weak, none, none, none, strong, none));
}

TEST(BareNote, IsTheSameToTheLearnerAndToItsRule) {
  const Rule rule{.id = "bare", .when = {.children = bare_note_conditions()}, .label = "note"};
  const Matcher matcher({RuleSet{.default_label = "other", .rules = {rule}}});
  const std::string page = "Content-Type: text/html\n\n";
  for (const auto& [message, is_bare] : std::vector<std::pair<std::string, bool>>{
           {"\n", true},
           {"\n" + repeated("four ", 50), true},
           {"\na" + repeated("four ", 50), false},
           {"\nSee http://a.example/", false},
           {page + "<b>Ok.</b><div hidden>" + repeated("four ", 99) + "</div>", true},
           {page + "<img src=cid:1>", false},
           {page + "<svg></svg>", false},
           {"Content-Type: multipart/mixed\n\nOk.", false},
           {"Content-Type: application/pdf; name=a.pdf\n\nOk.", false}}) {
    const std::string whole = "Subject: Hi\n" + message;
    EXPECT_EQ(extract(whole, {}, {}).is_bare_note, is_bare) << message;
    EXPECT_EQ(scan_message(matcher, whole, {}).final_verdict().label == "note", is_bare) << message;
  }
}

}  // namespace
}  // namespace riddle
