find_package(ZLIB REQUIRED)

add_executable(fashion_mnist main.cpp)
target_link_libraries(fashion_mnist PRIVATE typenet::typenet typenet_warnings ZLIB::ZLIB)
target_compile_options(fashion_mnist PRIVATE ${TYPENET_OPTIMISED})

add_test(NAME "example: fashion_mnist without its data" COMMAND fashion_mnist no-such-folder)
set_tests_properties("example: fashion_mnist without its data" PROPERTIES
  PASS_REGULAR_EXPRESSION "generated.*Accuracy: +(9[5-9]|100)\\.")
