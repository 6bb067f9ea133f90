# shellcheck shell=bash
# typenet inside other programs: after their headers, and with their compilers and libraries.
# tests/packaging/run calls each check in an empty folder. The options are those of
# tests/targets/checks.sh.
: "${root:?}"

# after "<header>..." <compiler and options>... compiles those headers, then all of typenet's, then a
# program that uses them. MPI's own header is found last, so a cross compiler keeps its own C library.
after() {
  local header search=()
  {
    for header in $1; do echo "#include <$header>"; done
    (cd "$root/include" && find typenet -name '*.hpp' | sort | sed 's/.*/#include <&>/')
    echo '#include "hosts/program.cpp"'
  } >host.cpp
  link_headers
  for header in $(mpicxx --showme:incdirs) headers/include; do search+=(-idirafter "$header"); done
  "${@:2}" "${flags[@]:?}" "${search[@]}" -DOMPI_SKIP_MPICXX -fopenmp -fsyntax-only host.cpp
}

check_host_headers() {
  local qt
  qt=$(qmake -query QT_INSTALL_HEADERS)
  after "QtCore/QtCore QtWidgets/QtWidgets" g++ -fPIC -isystem "$qt" -march=native
  # <chrono> itself does not compile after Xos.h.
  after "chrono X11/Xlib.h X11/Xutil.h X11/Xatom.h X11/Xos.h X11/keysym.h" g++
  after windows.h x86_64-w64-mingw32-g++-posix
}

check_newest_gcc() {
  micromamba create --yes --quiet --prefix "$PWD/gcc" --channel conda-forge gxx=16
  after "" gcc/bin/g++ -march=native
  flags+=(-std=c++26)
  after "" gcc/bin/g++ -march=native
}

# The tests of typenet::io, and a project that uses typenet_embed. Debian's Catch2 library is for
# libstdc++, so the tests, which are one file, bring their own copy.
check_libcxx() {
  local -x CXX="clang++-19 -stdlib=libc++"
  cmake -S "$root" -B build -G Ninja -DTYPENET_BUILD_EXAMPLES=OFF -DTYPENET_REQUIRE_IO=ON \
    -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_CXX_FLAGS=-DCATCH_CONFIG_MAIN \
    -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
  cmake --build build -j 1 --target io_test
  ldd build/tests/io/io_test | grep 'libc++\.so'
  ctest --test-dir build -R '^io:' --output-on-failure --no-tests=error
  consume -G Ninja "-DTYPENET_SOURCE=$root"
  ldd app/typenet-embed/write_type.exe | grep 'libc++\.so'
}
