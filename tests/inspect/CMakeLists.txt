file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
typenet_add_test(inspect ${sources})

# As one file these compile in three quarters of the time.
set_target_properties(inspect_test PROPERTIES UNITY_BUILD ON)
