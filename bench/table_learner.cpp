// Runs riddle's learners on an ARFF table.
//
// usage: table_learner TABLE.arff ALGORITHM [OPTION=VALUE...] < FOLDS
//
// Each line of FOLDS lists rows to hold out, counted from 0; an empty line trains on all. For each
// it prints a line of JSON: the labels given to those rows, the model's size, the CPU time, and
// for a tree algorithm the tree.
#include <ctime>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/error.h"
#include "bench/arff.h"
#include "learner/algorithms.h"
#include "learner/trees/pruning.h"
#include "learner/trees/tree_to_rules.h"

namespace riddle {
namespace {

using Json = nlohmann::json;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

Json tree_json(const Tree& tree, const ArffTable& table) {
  Json json = {{"counts", tree.counts}, {"label", tree.label}, {"children", Json::array()}};
  for (std::size_t i = 0; i < tree.children.size(); ++i) {
    const Test& test = tree.split.tests[i];
    json.update({{"column", table.columns[test.attribute]}, {"score", tree.split.score}});
    json["children"].push_back(tree_json(tree.children[i], table));
    json["children"].back().update(
        {{"threshold", test.threshold}, {"categories", test.categories}});
  }
  return json;
}

template <class Predictor>
std::vector<LabelId> predictions(const Predictor& predictor, const Dataset& data,
                                 const std::vector<Row>& rows) {
  std::vector<LabelId> labels;
  for (const Row row : rows) labels.push_back(predictor.predict(data, row));
  return labels;
}

Json run_fold(const ArffTable& table, const Algorithm& algorithm, const Parameters& parameters,
              const std::vector<Row>& held_out) {
  const Dataset& data = table.data;
  Bits out(data.rows());
  for (const Row row : held_out) out.add(row);
  Examples examples = data.all_examples();
  std::erase_if(examples, [&](const Example& example) { return out.has(example.row); });
  if (examples.empty()) fail("no row is left to learn from");

  const double start = cpu_seconds();
  Tree tree;
  Model model;
  if (algorithm.learn_rules == nullptr) {
    Counter counter(data);
    tree = learn_tree(counter, examples, algorithm.induction, parameters);
    model = rules_from_tree(tree, data, examples, parameters);
  } else {
    model = algorithm.learn(data, examples, parameters);
  }
  const double seconds = cpu_seconds() - start;
  Json json = {{"seconds", seconds},
               {"rules", model.rules.size()},
               {"labels", predictions(model, data, held_out)}};
  if (algorithm.learn_rules == nullptr) {
    json.update({{"tree", tree_json(tree, table)},
                 {"leaves", tree.leaves()},
                 {"tree_labels", predictions(tree, data, held_out)}});
  }
  return json;
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2)
    fail("usage: table_learner TABLE.arff ALGORITHM [OPTION=VALUE...] < FOLDS");
  const ArffTable table = read_arff(arguments[0]);
  const Algorithm& algorithm = find_algorithm(arguments[1]);
  std::map<std::string, std::string> chosen;
  for (const std::string& option : std::span(arguments).subspan(2)) {
    chosen[option.substr(0, option.find('='))] = option.substr(option.find('=') + 1);
  }
  const Parameters parameters = configure(algorithm, chosen, table.labels);
  for (std::string line; std::getline(std::cin, line);) {
    std::vector<Row> held_out;
    std::istringstream numbers(line);
    for (Row row = 0; numbers >> row; held_out.push_back(row)) {
      if (row >= table.data.rows()) fail("there is no row {}", row);
    }
    std::cout << run_fold(table, algorithm, parameters, held_out) << '\n';
  }
}

}  // namespace
}  // namespace riddle

int main(int count, char** words) {
  try {
    riddle::run({words + 1, words + count});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
