add_executable(riddle)
add_folder_sources(riddle)
target_compile_definitions(riddle PRIVATE RIDDLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(riddle PRIVATE riddle_console CLI11::CLI11)
