add_library(riddle_base STATIC accounts.cpp clock.cpp files.cpp parallel.cpp strings.cpp)
target_link_libraries(riddle_base PUBLIC fmt::fmt Threads::Threads PkgConfig::xxhash ICU::uc)
