add_library(riddle_base STATIC accounts.cpp clock.cpp files.cpp hash.cpp parallel.cpp strings.cpp)
target_link_libraries(riddle_base PUBLIC fmt::fmt Threads::Threads ICU::uc)
target_include_directories(riddle_base SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
