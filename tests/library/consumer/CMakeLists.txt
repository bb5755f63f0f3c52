cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

add_compile_options(-Wall -Werror)
add_subdirectory(../../../examples examples)

find_package(depthscope REQUIRED)
find_package(Threads REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE depthscope::viewer Threads::Threads)
