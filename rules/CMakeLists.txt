add_library(riddle_rules STATIC)
add_folder_sources(riddle_rules)
target_link_libraries(riddle_rules PUBLIC riddle_mail PRIVATE cereal::cereal PkgConfig::hyperscan PkgConfig::pcre2)
target_compile_definitions(riddle_rules PRIVATE PCRE2_CODE_UNIT_WIDTH=8)
