set(entities ${PROJECT_BINARY_DIR}/generated/html_entities.inc)
add_custom_command(
  OUTPUT ${entities}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/html_entities.py ${entities}
  DEPENDS html_entities.py)
add_custom_target(generated DEPENDS ${entities})

add_library(riddle_mail STATIC
  address.cpp auth_results.cpp body_fields.cpp byte_loops.cpp byte_loops_avx2.cpp charset.cpp
  domain.cpp encoded_words.cpp envelope.cpp field.cpp field_values.cpp fold.cpp header_fields.cpp header_reader.cpp
  html_entities.cpp html_text.cpp html_tokenizer.cpp input.cpp mailbox.cpp mailbox_reader.cpp
  mbox.cpp mime_splitter.cpp parser.cpp part.cpp part_reader.cpp received.cpp transfer_encoding.cpp url.cpp
  words.cpp)
add_dependencies(riddle_mail generated)
target_include_directories(riddle_mail PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(riddle_mail PUBLIC riddle_base PRIVATE PkgConfig::archive PkgConfig::psl)
# Its functions have the names of the plain ones.
set_source_files_properties(byte_loops_avx2.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
