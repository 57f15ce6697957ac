#include <nlohmann/json.hpp>

#include "learner/evaluation/evaluation.h"

namespace riddle {
namespace {

Record record_of_points(const std::vector<Points>& all) {
  Record rows = Record::array();
  for (const auto& [of_rules, of_vote, start_as_spam, are_overruled] : all)
    rows.push_back({of_rules, of_vote ? Record(*of_vote) : Record(), start_as_spam, are_overruled});
  return rows;
}

std::vector<Points> points_in(const Record& rows) {
  std::vector<Points> all;
  for (const Record& row : rows) {
    all.push_back({row.at(0), std::nullopt, row.at(2), row.at(3)});
    if (!row.at(1).is_null()) all.back().of_vote = row.at(1).get<double>();
  }
  return all;
}

}  // namespace

Scorecard::Scorecard(const Record& record)
    : ranks_by_points_(record.at("ranks_by_points")),
      points_of_ham_(points_in(record.at("points_of_ham"))),
      points_of_spam_(points_in(record.at("points_of_spam"))) {
  for (const Record& row : record.at("scores")) scores_.push_back({row.at(0), row.at(1)});
  messages_ = scores_.size();
  record.at("labels").get_to(labels_);
  record.at("confusion").get_to(confusion_);
}

Record Scorecard::to_record() const {
  Record scores = Record::array();
  for (const auto& [value, is_spam] : scores_) scores.push_back({value, is_spam});
  return {{"ranks_by_points", ranks_by_points_},
          {"labels", labels_},
          {"confusion", confusion_},
          {"scores", scores},
          {"points_of_ham", record_of_points(points_of_ham_)},
          {"points_of_spam", record_of_points(points_of_spam_)}};
}

}  // namespace riddle
