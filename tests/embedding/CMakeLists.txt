# What needs other compilers, emulators or outside projects is in tests/packaging and tests/targets.
typenet_add_test(embedding embedding_test.cpp)
target_compile_options(embedding_test PRIVATE -O0 -fno-sanitize=address) # which pads the stack
set_target_properties(embedding_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(real_time OBJECT real_time.cpp)
  target_compile_options(real_time PRIVATE -fno-exceptions -fno-rtti -fno-sanitize=all)
  target_link_libraries(real_time PRIVATE typenet::typenet typenet_warnings)
  add_test(NAME "embedding: inference and steps hold no lock, system call or iostream"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh $<TARGET_OBJECTS:real_time>)
endif()

# refuses(<words of the message> <arguments of typenet_embed>...)
function(refuses words)
  set(name "embedding: typenet_embed says ${words}")
  string(MAKE_C_IDENTIFIER "${words}" folder)
  add_test(NAME "${name}" COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/mistake
                                  -B ${folder} -G ${CMAKE_GENERATOR} "-DARGUMENTS=${ARGN}")
  set_tests_properties("${name}" PROPERTIES PASS_REGULAR_EXPRESSION "CMake Error.*${words}")
endfunction()

refuses("there is no target" other NAME policy FILE a.onnx)
refuses("NAME and FILE are required" app NAME policy)
refuses("is not an identifier" app NAME my-policy FILE a.onnx)
refuses("must end in" app NAME policy FILE a.pt)
refuses("needs the network" app NAME policy FILE a.safetensors)
refuses("OUTPUT is for ONNX" app NAME policy FILE a.safetensors TYPE Net OUTPUT mean)
refuses("are for safetensors" app NAME policy FILE a.onnx PREFIX actor.)
refuses("WEIGHTS must be" app NAME policy FILE a.onnx WEIGHTS int)
refuses("without a value" app NAME policy FILE a.onnx OUTPUT)
