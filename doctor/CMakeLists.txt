add_library(riddle_doctor STATIC
  daemon_checks.cpp fleet_checks.cpp learning_checks.cpp mta_checks.cpp probes.cpp)
target_link_libraries(riddle_doctor PUBLIC riddle_daemon riddle_retrain)
