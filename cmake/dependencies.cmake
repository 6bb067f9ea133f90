# Each dependency is an installed package, or else a pinned release from its makers.
# To build offline from a source folder, pass -DFETCHCONTENT_SOURCE_DIR_<NAME>=<folder>.
include(FetchContent)

# Gives `target` the headers of a fetched library without running that library's own build.
# An installed typenet carries them in a folder of its own, where they replace no one else's copy.
function(typenet_fetch_headers target name repository tag)
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag}
                       SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(${name})
  set(installed ${CMAKE_INSTALL_INCLUDEDIR}/typenet-dependencies)
  target_include_directories(${target} SYSTEM INTERFACE
    $<BUILD_INTERFACE:${${name}_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${installed}>)
  if(TYPENET_INSTALL)
    install(DIRECTORY ${${name}_SOURCE_DIR}/include/ DESTINATION ${installed})
  endif()
endfunction()

# No version is asked for: xsimd calls every other major version incompatible.
find_package(xsimd CONFIG QUIET)
if(xsimd_FOUND)
  # Only its headers: Debian 12's xsimd target links an `xtl` that does not exist.
  get_target_property(xsimd_headers xsimd INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(typenet SYSTEM INTERFACE "$<BUILD_INTERFACE:${xsimd_headers}>")
else()
  typenet_fetch_headers(typenet xsimd https://github.com/xtensor-stack/xsimd.git
                        80c23624ce008d937da7e845e528e82ce0cbf4e0) # 14.2.0
endif()

find_package(Boost 1.74 QUIET)
if(Boost_FOUND)
  target_link_libraries(typenet INTERFACE Boost::headers)
else()
  typenet_fetch_headers(typenet hana https://github.com/boostorg/hana.git boost-1.88.0)
endif()

# g++ cannot align the stack of 64-bit Windows for AVX, so its aligned moves would crash.
target_compile_options(typenet INTERFACE
  "$<$<AND:$<PLATFORM_ID:Windows>,$<COMPILE_LANG_AND_ID:CXX,GNU>>:-Wa$<COMMA>-muse-unaligned-vector-move>")
