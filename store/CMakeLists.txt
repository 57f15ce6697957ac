add_library(riddle_store STATIC)
add_folder_sources(riddle_store)
target_link_libraries(riddle_store PUBLIC riddle_config PRIVATE PkgConfig::hiredis PkgConfig::sodium OpenSSL::SSL SQLite::SQLite3)
