file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
typenet_add_test(inspect ${sources})

# As one file these compile in two thirds of the time. The lint preset needs them apart.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set_target_properties(inspect_test PROPERTIES UNITY_BUILD ON)
endif()
