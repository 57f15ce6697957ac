add_library(riddle_retrain STATIC filing.cpp gates.cpp pins.cpp plan.cpp proposal.cpp selection.cpp)
target_link_libraries(riddle_retrain PUBLIC riddle_config riddle_learner riddle_state)
