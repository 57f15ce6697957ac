add_library(riddle_base STATIC)
add_folder_sources(riddle_base)
target_link_libraries(riddle_base PUBLIC fmt::fmt Threads::Threads ICU::uc Boost::headers PRIVATE yaml-cpp)
target_include_directories(riddle_base SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
