# An outside project, which gets typenet in one of three ways.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(TYPENET_SOURCE)
  add_subdirectory(${TYPENET_SOURCE} typenet)
elseif(TYPENET_URL)
  include(FetchContent)
  FetchContent_Declare(typenet GIT_REPOSITORY ${TYPENET_URL} GIT_TAG main)
  FetchContent_MakeAvailable(typenet)
else()
  find_package(typenet 0.2 REQUIRED COMPONENTS io)
endif()

set(data ${CMAKE_CURRENT_SOURCE_DIR}/../../io/data)

add_executable(app app.cpp)
target_link_libraries(app typenet::io)
if(PRECOMPILED)
  target_link_libraries(app typenet::precompiled)
endif()
typenet_embed(app NAME policy FILE ${data}/policy.onnx)

enable_testing()
add_test(NAME app COMMAND app ${data}/policy.safetensors)

if(WITH_OPTIONS) # here, to share the ONNX reader
  add_subdirectory(../options options)
endif()
