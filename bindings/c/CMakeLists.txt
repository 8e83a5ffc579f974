cmake_minimum_required(VERSION 3.18)
project(vatkit_example C)

set(VATKIT_ROOT "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "The folder that holds include/vatkit.h")
find_library(VATKIT_LIBRARY NAMES vatkit.dll vatkit HINTS "${VATKIT_ROOT}/target/release" REQUIRED)

add_executable(example example.c)
target_compile_features(example PRIVATE c_std_99)
target_include_directories(example PRIVATE "${VATKIT_ROOT}/include")
target_link_libraries(example PRIVATE "${VATKIT_LIBRARY}")
