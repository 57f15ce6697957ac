// One run of an algorithm on some rows of a corpus: its features, example weights and rules.
#pragma once

#include <span>

#include "learner/features/feature_table.h"
#include "learner/training_setup.h"

namespace riddle {

/// A model with the table that gives its attributes their meaning.
struct Fitted {
  FeatureTable table;
  Examples examples;
  Model model;
};

/// `corpus` must outlive the result.
Fitted fit_model(const Corpus& corpus, const TrainingSetup& setup, std::span<const Row> rows);

RuleSet rule_set_of(const Schema& schema, const Model& model);

}  // namespace riddle
