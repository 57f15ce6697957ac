find_package(GTest REQUIRED)
pkg_check_modules(oracles REQUIRED IMPORTED_TARGET gmime-3.0 gumbo)

add_executable(riddle_tests support.cpp)
foreach(folder base mail rules config store learner daemon console)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  target_sources(riddle_tests PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_target_properties(riddle_tests PROPERTIES UNITY_BUILD_MODE GROUP)
# Optimising the tests themselves would take longer than running them.
target_compile_options(riddle_tests PRIVATE -O0)
target_link_libraries(riddle_tests PRIVATE riddle_console GTest::gmock_main)
add_test(NAME unit COMMAND riddle_tests)

add_executable(mime_oracle mail/mime_oracle.cpp)
target_compile_options(mime_oracle PRIVATE -O0)
target_link_libraries(mime_oracle PRIVATE PkgConfig::oracles nlohmann_json::nlohmann_json)
