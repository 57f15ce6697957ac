// Prints, as ARFF, the table of features that `riddle learn` offers the classic algorithms.
//
// usage: mail_table HAM SPAM
#include <iostream>

#include "base/parallel.h"
#include "learner/core/parameters.h"
#include "learner/features/feature_table.h"

namespace riddle {
namespace {

void print_arff(const Dataset& data) {
  std::cout << "@relation mail\n";
  AttributeId count = 0;
  for (const Attribute& attribute : data.attributes()) {
    const Scale scale = attribute.scale;
    std::cout << "@attribute a" << count++ << (scale == Scale::numeric ? " numeric" : " {0");
    for (std::size_t i = 1; scale != Scale::numeric && i < attribute.levels.size(); ++i)
      std::cout << ',' << i;
    std::cout << (scale == Scale::numeric ? "\n" : "}\n");
  }
  std::cout << "@attribute label {ham,spam}\n@data\n";
  for (Row row = 0; row < data.rows(); ++row) {
    for (AttributeId attribute = 0; attribute < count; ++attribute) {
      std::cout << fmt::format("{},",
                               data.attributes()[attribute].levels[data.code(attribute, row)]);
    }
    std::cout << (data.label_of(row) == 0 ? "ham\n" : "spam\n");
  }
}

}  // namespace
}  // namespace riddle

int main(int count, char** words) {
  using namespace riddle;
  try {
    if (count != 3) fail("usage: mail_table HAM SPAM");
    LabelledMail mail;
    mail.add("ham", find_mailbox(words[1]));
    mail.add("spam", find_mailbox(words[2]));
    const Corpus corpus = read_corpus(mail, {.threads = available_cores()});
    print_arff(make_feature_table(corpus, corpus.all_rows(), Parameters().features).data);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
