add_executable(riddle
  check.cpp classify.cpp diff.cpp eval.cpp explain.cpp inspect.cpp learn.cpp learn_options.cpp main.cpp options.cpp
  output.cpp schema.cpp scorecard_output.cpp send.cpp serve.cpp show.cpp)
target_compile_definitions(riddle PRIVATE RIDDLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(riddle PRIVATE riddle_daemon riddle_learner CLI11::CLI11 nlohmann_json::nlohmann_json)
