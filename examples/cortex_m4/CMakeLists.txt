# A project of its own, to be configured with toolchain.cmake.
cmake_minimum_required(VERSION 3.25)
project(firmware LANGUAGES CXX)

add_subdirectory(../.. typenet)

add_executable(firmware main.cpp board.cpp)
typenet_embed(firmware NAME policy FILE ../control_loop/policy.onnx)
target_compile_options(firmware PRIVATE
  -Os -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections -Wall -Wextra -Wconversion)
target_link_options(firmware PRIVATE
  -nostdlib -Wl,--gc-sections -T ${CMAKE_CURRENT_SOURCE_DIR}/board.ld)
target_link_libraries(firmware PRIVATE c_nano gcc) # for memcpy and memset
