cmake_minimum_required(VERSION 3.25)
project(windows LANGUAGES CXX)

set(TYPENET_REQUIRE_IO ON)
add_subdirectory(../../.. typenet)

add_executable(windows main.cpp)
target_compile_options(windows PRIVATE -Wall -Wextra -Wconversion -Werror -Wa,-mbig-obj)
target_link_libraries(windows PRIVATE typenet::io)
typenet_embed(windows NAME policy FILE ../../io/data/policy.safetensors
              TYPE "Seq<Linear<8, 64>, Tanh, Linear<64, 2>>" DISPATCH)
