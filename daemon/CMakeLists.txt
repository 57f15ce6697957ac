add_library(riddle_daemon STATIC)
add_folder_sources(riddle_daemon)
target_include_directories(riddle_daemon SYSTEM PUBLIC ${MILTER_INCLUDE_DIR})
target_link_libraries(riddle_daemon PUBLIC riddle_store PRIVATE
  PkgConfig::cares PkgConfig::opendkim PkgConfig::prometheus PkgConfig::systemd spdlog::spdlog resolv
  ${MILTER_LIBRARY})
# Their headers define macros with everyday names.
set_source_files_properties(dns/channel.cpp dns/dkim.cpp dns/question.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
