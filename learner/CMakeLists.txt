add_library(riddle_learner STATIC
  algorithms.cpp boost.cpp budget.cpp joint_fit.cpp weighted_covering.cpp recipe.cpp corpus.cpp evaluation.cpp extraction.cpp feature_table.cpp leaks.cpp phrases.cpp site_identity.cpp term_screen.cpp training.cpp rule_id.cpp c45.cpp c50.cpp chaid.cpp cost_complexity.cpp counter.cpp coverage.cpp
  covering.cpp dataset.cpp general_to_specific.cpp
  model.cpp parameters.cpp pruning.cpp refiner.cpp ripper.cpp rule_selection.cpp
  specific_to_general.cpp splits.cpp statistics.cpp tree.cpp tree_to_rules.cpp)
target_link_libraries(riddle_learner PUBLIC riddle_rules PRIVATE Boost::headers)
