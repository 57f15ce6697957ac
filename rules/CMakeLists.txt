add_library(riddle_rules STATIC)
add_folder_sources(riddle_rules)
target_link_libraries(riddle_rules PUBLIC riddle_mail PRIVATE PkgConfig::hyperscan)
