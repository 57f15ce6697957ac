add_library(riddle_learner STATIC
  algorithms.cpp boost.cpp budget.cpp c45.cpp c50.cpp chaid.cpp corpus.cpp cost_complexity.cpp
  counter.cpp coverage.cpp covering.cpp dataset.cpp evaluation.cpp extraction.cpp feature_table.cpp
  general_to_specific.cpp joint_fit.cpp leaks.cpp model.cpp parameters.cpp phrases.cpp pruning.cpp
  recipe.cpp refiner.cpp review.cpp ripper.cpp rule_id.cpp rule_selection.cpp site_identity.cpp
  specific_to_general.cpp splits.cpp statistics.cpp term_screen.cpp training.cpp tree.cpp
  tree_to_rules.cpp weighted_covering.cpp)
target_link_libraries(riddle_learner PUBLIC riddle_rules PRIVATE Boost::headers)
