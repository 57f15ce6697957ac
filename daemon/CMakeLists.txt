add_library(riddle_daemon STATIC
  acceptor.cpp asio_engine.cpp file_watch.cpp fleet_link.cpp http_server.cpp libmilter_engine.cpp
  live_message.cpp load.cpp log.cpp log_line.cpp metrics.cpp milter_client.cpp milter_session.cpp
  milter_wire.cpp negotiation.cpp policy.cpp reloader.cpp rule_hits.cpp serve.cpp sockets.cpp
  systemd.cpp tagging.cpp transaction.cpp)
target_include_directories(riddle_daemon SYSTEM PRIVATE ${MILTER_INCLUDE_DIR})
target_link_libraries(riddle_daemon PUBLIC riddle_config riddle_fleet PRIVATE
  Boost::headers PkgConfig::prometheus PkgConfig::systemd
  spdlog::spdlog ${MILTER_LIBRARY})
# Asio has fences that ThreadSanitizer cannot see. That may add a false report, but hides no race.
if(RIDDLE_SANITIZE STREQUAL thread)
  target_compile_options(riddle_daemon PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
endif()
