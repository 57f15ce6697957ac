add_library(riddle_daemon STATIC)
add_folder_sources(riddle_daemon)
target_include_directories(riddle_daemon SYSTEM PUBLIC ${MILTER_INCLUDE_DIR})
target_link_libraries(riddle_daemon PUBLIC riddle_store PRIVATE
  PkgConfig::prometheus PkgConfig::systemd spdlog::spdlog ${MILTER_LIBRARY})
