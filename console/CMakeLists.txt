set(assets ${PROJECT_BINARY_DIR}/generated/report_assets.inc)
add_custom_command(
  OUTPUT ${assets}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/report/embed.py ${assets}
  DEPENDS report/embed.py report/page.css report/page.js)
add_custom_target(report_assets DEPENDS ${assets})
add_dependencies(generated report_assets)

add_library(riddle_console STATIC)
add_folder_sources(riddle_console)
add_dependencies(riddle_console report_assets)
target_include_directories(riddle_console PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(riddle_console PUBLIC riddle_daemon riddle_learner)
