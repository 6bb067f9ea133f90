# shellcheck shell=bash
# The checks of each way to get typenet. tests/packaging/run calls each in an empty folder.
: "${root:?}"

equal() { [[ $1 == "$2" ]] || { echo "Expected \"$2\" but got \"$1\"" && false; }; }

# consume <CMake options>... builds and tests the outside project.
consume() {
  cmake -S "$root/tests/packaging/consumer" -B app -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
  cmake --build app -j 1
  ctest --test-dir app --output-on-failure --no-tests=error
  # typenet adds no warning, optimisation or machine flag.
  equal "$(grep '"command".*/app\.cpp' app/compile_commands.json | grep -cvE ' -[WOmf]')" 1
}

# Configures a copy of the library in ./source, as ./library.
configure_copy() {
  mkdir source
  cp -r "$root"/{CMakeLists.txt,cmake,include} source
  cmake -S source -B library -DBUILD_TESTING=OFF
}

check_moved_prefix() {
  configure_copy
  cmake --install library --prefix "$PWD/first" >/dev/null
  rm -r source library
  mv first "second place"
  consume -G "Unix Makefiles" "-DCMAKE_PREFIX_PATH=$PWD/second place"
}

# ask <arguments of find_package> <CMake options>... prints what was found of the copy in ./prefix.
ask() {
  rm -rf asking
  cmake -S "$root/tests/packaging/components" -B asking "-DCMAKE_PREFIX_PATH=$PWD/prefix" \
    "-DREQUEST=$1" "${@:2}" 2>&1 | tee answer | sed -n 's/^-- found: //p'
}

check_cmake_4() {
  "$root/dev" install python3-venv
  python3 -m venv python
  python/bin/pip install --quiet cmake==4.5.2
  PATH=$PWD/python/bin:$PATH

  {
    cmake -S "$root" -B whole
    configure_copy
    cmake --install library --prefix "$PWD/prefix" >/dev/null
    cmake -S "$root/tests/packaging/consumer" -B inside "-DTYPENET_SOURCE=$root"
    consume -G Ninja "-DCMAKE_PREFIX_PATH=$PWD/prefix"
  } 2>&1 | tee output
  equal "$(grep -cE 'CMake (Deprecation )?Warning' output)" 0

  local no_json=-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON
  equal "$(ask REQUIRED)" "typenet io"
  equal "$(ask "REQUIRED OPTIONAL_COMPONENTS io nonsense")" "typenet io"
  equal "$(ask "REQUIRED OPTIONAL_COMPONENTS io" $no_json)" "typenet"
  equal "$(ask "REQUIRED COMPONENTS io" $no_json)" ""
  grep 'typenet::io needs nlohmann/json' answer
  equal "$(ask "REQUIRED COMPONENTS nonsense io")" ""
  grep 'no component called nonsense' answer
}

check_cpack() {
  configure_copy
  cpack --config library/CPackConfig.cmake
  rm -r source library _CPack_Packages
  tar -xf typenet-*.tar.gz
  consume -G Ninja "-DCMAKE_PREFIX_PATH=$(echo "$PWD"/typenet-*/)" -DCMAKE_CXX_COMPILER=clang++-19
}

check_precompiled() {
  configure_copy
  cmake --install library --prefix "$PWD/prefix" >/dev/null
  cmake -S "$root/tests/packaging/consumer" -B app -G Ninja "-DCMAKE_PREFIX_PATH=$PWD/prefix" \
    -DPRECOMPILED=ON "-DCMAKE_CXX_FLAGS=-O2 -march=native -Wall -Werror"
  cmake --build app -j 1
  test -s app/CMakeFiles/app.dir/cmake_pch.hxx.gch
  ctest --test-dir app --output-on-failure --no-tests=error
}

check_fetch_content() {
  configure_copy
  git -C source init --quiet --initial-branch main
  git -C source add .
  git -C source -c user.name=test -c user.email=test@example.com commit --quiet -m typenet
  consume -G Ninja "-DTYPENET_URL=file://$PWD/source"
}

check_subdirectory() {
  local data=$root/tests/io/data large=app/options/large
  mkdir app
  cp "$data/mlp.onnx" app/changing.onnx
  consume -G Ninja "-DTYPENET_SOURCE=$root" -DWITH_OPTIONS=ON

  # The code is chosen by the processor. QEMU has no AVX-512, so only a real one runs that.
  equal "$(qemu-x86_64 -cpu Opteron_G1 $large)" sse2
  equal "$(qemu-x86_64 -cpu SandyBridge $large)" sse2
  equal "$(qemu-x86_64 -cpu Haswell $large)" avx2
  if grep -qw avx512bw /proc/cpuinfo; then equal "$($large)" avx512; fi

  # The weights lie once in read-only data, with no start-up code or file reader beside them.
  nm --demangle $large >symbols
  equal "$(grep -cE ' [Rr] .*::large_weights$' symbols)" 1
  (($(size -A $large | awk '$1 == ".rodata" { print $2 }') < 3 << 20))
  equal "$(grep -cE '_GLOBAL__sub_I|nlohmann|protozero' symbols)" 0
  (($(find app -name large.hpp -printf %s) < 2000))

  # Nothing is made again until the file changes.
  equal "$(app/options/changing)" "4 to 3"
  equal "$(cmake --build app)" "ninja: no work to do."
  cp "$data/policy.onnx" app/changing.onnx
  cp "$data/policy.onnx.data" app
  cmake --build app -j 1
  equal "$(app/options/changing)" "8 to 2"

  # A file that cannot be embedded stops the build, and says why.
  cp "$data/cumsum.onnx" app/changing.onnx
  if cmake --build app >errors; then false; fi
  grep 'typenet_embed: .*changing.onnx: .*CumSum' errors
}
