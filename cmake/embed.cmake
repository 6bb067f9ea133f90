# typenet_embed(<target> NAME <name> FILE <file> ...) makes a trained file a constant in <target>.
# See docs/embedding.md.
#
# A model's layout follows from its type, so two programs are built for the build machine: one
# prints an ONNX file's type, and the other, compiled for that type, loads the file and writes it as
# source. They take none of the application's flags, which may be for another processor.
cmake_policy(VERSION 3.25)

if(CMAKE_CROSSCOMPILING)
  set(typenet_host_compiler c++)
else()
  separate_arguments(typenet_host_compiler NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
  list(PREPEND typenet_host_compiler "${CMAKE_CXX_COMPILER}")
endif()
set(TYPENET_HOST_COMPILER "${typenet_host_compiler}" CACHE STRING
    "The C++20 compiler, with any options, for the programs that typenet_embed runs")

# Compiles embed/<source> for the build machine. The remaining arguments go to the compiler.
function(typenet_host_compile output source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" DEPENDS)
  set(folders "$<TARGET_PROPERTY:$<IF:$<TARGET_EXISTS:typenet::io>,typenet::io,typenet::typenet>,INTERFACE_INCLUDE_DIRECTORIES>")
  set(search -I)
  if(CMAKE_CROSSCOMPILING)
    set(search -idirafter) # a folder may also hold the other machine's C library
  endif()
  set(source "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed/${source}")
  add_custom_command(OUTPUT "${output}"
    COMMAND ${TYPENET_HOST_COMPILER} -std=c++20 "${search}$<JOIN:${folders},;${search}>"
            -MD -MF "${output}.d" -o "${output}" "${source}" ${arg_UNPARSED_ARGUMENTS}
    DEPENDS "${source}" ${arg_DEPENDS} DEPFILE "${output}.d" COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# The ONNX reader is most of the compiling, so all models of a build share it.
function(typenet_add_onnx_reader folder)
  if(NOT TARGET typenet_onnx_reader)
    file(MAKE_DIRECTORY "${folder}")
    typenet_host_compile("${folder}/onnx.o" onnx.cpp -c)
    typenet_host_compile("${folder}/write_type.exe" write_type.cpp "${folder}/onnx.o"
                         DEPENDS "${folder}/onnx.o")
    add_custom_target(typenet_onnx_reader DEPENDS "${folder}/write_type.exe")
  endif()
endfunction()

# Compiles the model's code for each instruction set, and the code that chooses among them.
function(typenet_add_variants target name folder)
  set(sse2 "")
  set(avx2 -mavx2 -mfma)
  set(avx512 ${avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)
  set(choice "")
  foreach(variant choice sse2 avx2 avx512)
    set(template variant)
    if(variant STREQUAL "choice")
      set(template choice)
    endif()
    set(source "${folder}/${name}_${variant}.cpp")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed/${template}.cpp.in" "${source}" @ONLY)
    target_sources(${target} PRIVATE "${source}")
    # Optimised in every build: a helper that is not inlined could be shared with another variant.
    set_property(SOURCE "${source}" TARGET_DIRECTORY ${target}
                 PROPERTY COMPILE_OPTIONS -O2 -march=x86-64 -mno-sse3 ${${variant}})
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES
                                SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
endfunction()

# Checks the `arg_` variables of typenet_embed.
function(typenet_check_embedding)
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    set(fault "unknown, or without a value: ${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  elseif(NOT TARGET ${target})
    set(fault "there is no target \"${target}\"")
  elseif(NOT DEFINED arg_NAME OR NOT DEFINED arg_FILE)
    set(fault "NAME and FILE are required")
  elseif(NOT arg_NAME MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
    set(fault "NAME \"${arg_NAME}\" is not an identifier: a letter, then letters, digits and underscores")
  elseif(TARGET ${target}_embed_${arg_NAME})
    set(fault "${target} already has a model called ${arg_NAME}")
  elseif(NOT format MATCHES "^(onnx|safetensors)$")
    set(fault "FILE \"${arg_FILE}\" must end in .onnx or .safetensors")
  elseif(format STREQUAL "safetensors" AND NOT DEFINED arg_TYPE)
    set(fault "a safetensors file needs the network's TYPE")
  elseif(format STREQUAL "safetensors" AND DEFINED arg_OUTPUT)
    set(fault "OUTPUT is for ONNX files")
  elseif(format STREQUAL "onnx" AND NOT "${arg_PREFIX}${arg_IGNORE}${arg_RENAME}${arg_TRANSPOSE}" STREQUAL "")
    set(fault "PREFIX, IGNORE, RENAME and TRANSPOSE are for safetensors files")
  elseif(NOT arg_WEIGHTS MATCHES "^(float|double|BFloat16)$")
    set(fault "WEIGHTS must be float, double or BFloat16, not \"${arg_WEIGHTS}\"")
  elseif(arg_DISPATCH AND NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    set(fault "DISPATCH is for x86-64, not \"${CMAKE_SYSTEM_PROCESSOR}\"")
  else()
    return()
  endif()
  message(FATAL_ERROR "typenet_embed: ${fault}")
endfunction()

function(typenet_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg DISPATCH "NAME;FILE;TYPE;INCLUDE;WEIGHTS;OUTPUT;PREFIX"
                        "IGNORE;RENAME;TRANSPOSE;DEPENDS")
  if(NOT DEFINED arg_WEIGHTS)
    set(arg_WEIGHTS float)
  endif()
  string(REGEX REPLACE "^.*\\." "" format "${arg_FILE}")
  string(TOLOWER "${format}" format)
  typenet_check_embedding()

  set(name ${arg_NAME})
  set(step ${target}_embed_${name})
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/typenet-embed/${target}/${name}")
  set(reader "${CMAKE_BINARY_DIR}/typenet-embed")
  cmake_path(ABSOLUTE_PATH arg_FILE NORMALIZE)
  set(inputs "${arg_FILE}" ${arg_DEPENDS})

  # Users' text goes through a file, a "KEY value" a line, where no shell or compiler reads it.
  set(settings "")
  if(DEFINED arg_INCLUDE)
    cmake_path(ABSOLUTE_PATH arg_INCLUDE NORMALIZE)
    set(include -include "${arg_INCLUDE}"
        "-idirafter$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,$<SEMICOLON>-idirafter>")
  else()
    set(include "")
  endif()
  string(REGEX REPLACE "[\r\n]" " " arg_TYPE "${arg_TYPE}")
  foreach(key NAME FILE TYPE INCLUDE OUTPUT PREFIX DISPATCH)
    string(APPEND settings "${key} ${arg_${key}}\n")
  endforeach()
  foreach(key IGNORE RENAME TRANSPOSE)
    foreach(value IN LISTS arg_${key})
      string(APPEND settings "${key} ${value}\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/settings.txt" CONTENT "@settings@" @ONLY)
  file(MAKE_DIRECTORY "${folder}/include")
  list(APPEND inputs "${folder}/settings.txt")

  set(objects "")
  if(format STREQUAL "onnx")
    typenet_add_onnx_reader("${reader}")
    set(objects "${reader}/onnx.o")
  endif()
  if(arg_TYPE STREQUAL "")
    add_custom_command(OUTPUT "${folder}/type.inc" COMMAND "${reader}/write_type.exe" "${folder}"
                       DEPENDS "${reader}/write_type.exe" ${inputs} VERBATIM)
  else()
    file(CONFIGURE OUTPUT "${folder}/type.inc" CONTENT "@arg_TYPE@\n" @ONLY)
  endif()
  typenet_host_compile("${folder}/write_model.exe" write_model.cpp ${objects} "-I${folder}"
                       ${include} -DTYPENET_WEIGHTS=${arg_WEIGHTS} "-DTYPENET_READS_${format}"
                       DEPENDS "${folder}/type.inc" ${objects})
  set(generated "${folder}/include/${name}.hpp" "${folder}/include/${name}.cpp")
  add_custom_command(OUTPUT ${generated} COMMAND "${folder}/write_model.exe" "${folder}"
                     DEPENDS "${folder}/write_model.exe" ${inputs} DEPFILE "${folder}/model.d"
                     COMMENT "Embedding ${name} in ${target}" VERBATIM)
  add_custom_target(${step} DEPENDS ${generated})
  if(objects)
    add_dependencies(${step} typenet_onnx_reader)
  endif()

  add_dependencies(${target} ${step})
  target_sources(${target} PRIVATE ${generated})
  set_property(SOURCE ${generated} TARGET_DIRECTORY ${target} PROPERTY GENERATED ON)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}/include>")
  # As properties, since a target may not mix the two forms of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES typenet::typenet)
  set_property(TARGET ${target} APPEND PROPERTY
               INTERFACE_LINK_LIBRARIES "$<BUILD_INTERFACE:typenet::typenet>")
  if(arg_DISPATCH)
    typenet_add_variants(${target} ${name} "${folder}")
  endif()
endfunction()
