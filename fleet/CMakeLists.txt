add_library(riddle_fleet STATIC edition.cpp follower.cpp publish.cpp redis.cpp store.cpp tls.cpp)
target_link_libraries(riddle_fleet PUBLIC riddle_config riddle_state PRIVATE
  PkgConfig::hiredis OpenSSL::SSL)
