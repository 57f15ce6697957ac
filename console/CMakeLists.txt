set(assets ${PROJECT_BINARY_DIR}/generated/report_assets.inc)
add_custom_command(
  OUTPUT ${assets}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/embed.py ${assets}
  DEPENDS embed.py page.css page.js)
add_custom_target(report_assets DEPENDS ${assets})
add_dependencies(generated report_assets)

add_library(riddle_report STATIC charts.cpp markup.cpp report.cpp rule_sections.cpp)
add_dependencies(riddle_report report_assets)
target_include_directories(riddle_report PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(riddle_report PUBLIC riddle_learner)
