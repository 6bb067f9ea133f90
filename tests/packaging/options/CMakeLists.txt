# The options of typenet_embed, and save_header alone. A part of the consumer project.
add_compile_options(-Wall -Wextra -Wconversion -Werror)

add_executable(write_files write_files.cpp)
target_link_libraries(write_files PRIVATE typenet::io)
add_custom_command(OUTPUT large.onnx branched.safetensors edges.hpp namesake.hpp
                   COMMAND write_files DEPENDS write_files)
add_custom_target(files DEPENDS large.onnx)

add_executable(large large.cpp large_again.cpp)
typenet_embed(large NAME large FILE ${CMAKE_CURRENT_BINARY_DIR}/large.onnx DISPATCH)
add_dependencies(large_embed_large files)

# Under -ffast-math, which must not cost a weight its sign or a subnormal one its value.
add_executable(small small.cpp namesake.cpp)
add_dependencies(small files)
target_compile_options(small PRIVATE -ffast-math)
target_include_directories(small PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
typenet_embed(small NAME actor FILE ${data}/actor_critic.safetensors PREFIX actor.
              TYPE networks::Mlp INCLUDE ../../io/networks.hpp WEIGHTS BFloat16)
typenet_embed(small NAME mean FILE ${data}/actor_critic.onnx OUTPUT mean WEIGHTS double)
typenet_embed(small NAME twins FILE ${CMAKE_CURRENT_BINARY_DIR}/branched.safetensors
              TYPE branched::Net INCLUDE ../../graph/branched.hpp)
add_dependencies(small_embed_twins files)
add_test(NAME small COMMAND small)

add_executable(changing changing.cpp)
typenet_embed(changing NAME model FILE ${CMAKE_BINARY_DIR}/changing.onnx)

add_subdirectory(../../../examples/control_loop control_loop)
add_test(NAME control_loop COMMAND control_loop)
