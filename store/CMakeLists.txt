add_library(riddle_state STATIC history.cpp last_run.cpp record.cpp state_lock.cpp)
target_link_libraries(riddle_state PUBLIC riddle_base nlohmann_json::nlohmann_json)
