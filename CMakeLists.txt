cmake_minimum_required(VERSION 3.25)
project(riddle VERSION 0.1.0 LANGUAGES CXX)

option(RIDDLE_TESTS "Build the tests and benchmarks" ON)
set(RIDDLE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# g++ 12 reports -Wrestrict inside libstdc++'s own string concatenation.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# The same seed gives the same rules on every processor only without fused multiply-add.
add_compile_options(-ffp-contract=off)
if(RIDDLE_SANITIZE)
  add_compile_options(-fsanitize=${RIDDLE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${RIDDLE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(hyperscan REQUIRED IMPORTED_TARGET libhs)
pkg_check_modules(psl REQUIRED IMPORTED_TARGET libpsl)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(MILTER_INCLUDE_DIR libmilter/mfdef.h REQUIRED)

include_directories(${PROJECT_SOURCE_DIR})

foreach(folder base mail rules config learner daemon cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
  add_subdirectory(${folder})
  endif()
endforeach()
