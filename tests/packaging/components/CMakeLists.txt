# Calls find_package with the arguments in REQUEST, and prints what it found.
cmake_minimum_required(VERSION 3.25)
project(components LANGUAGES CXX)

separate_arguments(REQUEST)
find_package(typenet ${REQUEST})

set(found typenet)
foreach(component io nonsense)
  if(typenet_${component}_FOUND)
    string(APPEND found " ${component}")
  endif()
endforeach()
message(STATUS "found: ${found}")
