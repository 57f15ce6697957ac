add_executable(riddle
  check.cpp classify.cpp diff.cpp diff_output.cpp doctor.cpp eval.cpp explain.cpp fleet.cpp
  history.cpp inspect.cpp learn.cpp learn_options.cpp learner_output.cpp main.cpp options.cpp
  output.cpp publish.cpp publishing.cpp report.cpp retrain.cpp rollback.cpp schema.cpp
  scorecard_output.cpp send.cpp serve.cpp show.cpp)
target_compile_definitions(riddle PRIVATE RIDDLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(riddle PRIVATE
  riddle_daemon riddle_doctor riddle_report riddle_retrain CLI11::CLI11)
