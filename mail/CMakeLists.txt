set(entities ${PROJECT_BINARY_DIR}/generated/html_entities.inc)
add_custom_command(
  OUTPUT ${entities}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/html/html_entities.py ${entities}
  DEPENDS html/html_entities.py)
add_custom_target(generated DEPENDS ${entities})

add_library(riddle_mail STATIC)
add_folder_sources(riddle_mail)
add_dependencies(riddle_mail generated)
target_include_directories(riddle_mail PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(riddle_mail PUBLIC riddle_base PRIVATE
  ICU::i18n OpenSSL::Crypto PkgConfig::archive PkgConfig::psl)
# Its functions have the names of the plain ones.
set_source_files_properties(text/byte_loops_avx2.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
