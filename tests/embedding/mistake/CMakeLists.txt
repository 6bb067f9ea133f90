# Calls typenet_embed with ARGUMENTS, which it should refuse before it needs a compiler.
cmake_minimum_required(VERSION 3.25)
project(mistake LANGUAGES NONE)

include(../../../cmake/embed.cmake)
add_library(app INTERFACE)
typenet_embed(${ARGUMENTS})
