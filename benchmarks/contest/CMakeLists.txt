set(TYPENET_BENCH_NETS 3-4-1_relu_sigmoid CACHE STRING "The nets to compile contestants for")
set(TYPENET_BENCH_BUILD "" CACHE STRING "What to call this build in the report")

add_executable(contest main.cpp)
target_compile_features(contest PRIVATE cxx_std_20)
target_link_libraries(contest PRIVATE benchmark::benchmark typenet_warnings ${CMAKE_DL_LIBS})

# Hidden symbols keep one module from running another's copy of a template.
function(add_contestant target source)
  add_library(${target} MODULE modules/${source}.cpp)
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX .so CXX_VISIBILITY_PRESET hidden
                        VISIBILITY_INLINES_HIDDEN ON)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_link_libraries(${target} PRIVATE typenet_warnings ${ARGN})
endfunction()

function(add_contestant_per_net source)
  foreach(net IN LISTS TYPENET_BENCH_NETS)
    add_contestant(${source}_${net} ${source} ${ARGN})
    target_compile_definitions(${source}_${net} PRIVATE NET="${net}" BUILD="${TYPENET_BENCH_BUILD}")
  endforeach()
endfunction()

# Makes the target `peer_<library>`, if that library is installed.
function(find_peer library header)
  find_library(${library}_library ${library})
  find_path(${library}_headers ${header} PATH_SUFFIXES ${ARGN})
  if(${library}_library AND ${library}_headers)
    add_library(peer_${library} INTERFACE IMPORTED)
    target_link_libraries(peer_${library} INTERFACE ${${library}_library})
    target_include_directories(peer_${library} INTERFACE ${${library}_headers})
  endif()
endfunction()

add_contestant_per_net(typenet typenet::typenet)

add_library(contracted INTERFACE)
target_compile_options(contracted INTERFACE -ffp-contract=fast -fno-math-errno
                       $<$<CXX_COMPILER_ID:GNU>:--param=avoid-fma-max-bits=0>)
add_contestant(bounds bounds contracted)

find_package(Eigen3 CONFIG QUIET)
find_peer(xsmm libxsmm.h)
find_peer(xsmmnoblas libxsmm.h)
find_peer(onnxruntime onnxruntime_cxx_api.h onnxruntime onnxruntime/core/session)
find_peer(torch_cpu ATen/ops/_fused_adam.h)
find_peer(c10 torch/version.h torch/csrc/api/include)

if(TARGET Eigen3::Eigen)
  add_contestant_per_net(eigen Eigen3::Eigen contracted)
  if(TARGET peer_xsmm AND TARGET peer_xsmmnoblas)
    add_contestant_per_net(libxsmm Eigen3::Eigen peer_xsmm peer_xsmmnoblas contracted)
  endif()
endif()
if(TARGET peer_onnxruntime)
  add_contestant(onnxruntime onnxruntime peer_onnxruntime)
endif()
if(TARGET peer_torch_cpu AND TARGET peer_c10)
  add_contestant(libtorch libtorch peer_torch_cpu peer_c10)
endif()
