set(assets ${PROJECT_BINARY_DIR}/generated/report_assets.inc)
add_custom_command(
  OUTPUT ${assets}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/report/embed.py ${assets}
  DEPENDS report/embed.py report/page.css report/page.js)

file(GLOB web_files CONFIGURE_DEPENDS assets/* templates/*)
set(web_table ${PROJECT_BINARY_DIR}/generated/console_files.inc)
add_custom_command(
  OUTPUT ${web_table}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/http/embed_files.py ${web_table} ${web_files}
  DEPENDS http/embed_files.py ${web_files})
add_custom_target(console_assets DEPENDS ${assets} ${web_table})
add_dependencies(generated console_assets)

add_library(riddle_console STATIC)
add_folder_sources(riddle_console)
add_dependencies(riddle_console console_assets)
# So that a change to a template compiles in a second, and the slow Beast on the other core.
set_source_files_properties(http/files.cpp http/server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(riddle_console PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(riddle_console PUBLIC riddle_daemon riddle_learner)
