add_library(riddle_config STATIC
  disposition.cpp fleet_settings.cpp process_settings.cpp retrain_settings.cpp schema.cpp
  settings.cpp site_rules.cpp socket_address.cpp)
target_link_libraries(riddle_config PUBLIC riddle_rules PRIVATE nlohmann_json::nlohmann_json)
