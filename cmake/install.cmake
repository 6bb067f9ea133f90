include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/typenet)

install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS typenet typenet_precompiled EXPORT typenet-targets)
install(EXPORT typenet-targets NAMESPACE typenet:: DESTINATION ${package_dir})

# Users look for Boost in the way that found it here. Without CONFIG, CMake 3.30 and later warn.
set(boost_mode "")
if(Boost_DIR)
  set(boost_mode CONFIG)
endif()
configure_file(cmake/typenet-config.cmake.in typenet-config.cmake @ONLY)
write_basic_package_version_file(typenet-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/typenet-config.cmake
              ${PROJECT_BINARY_DIR}/typenet-config-version.cmake
        DESTINATION ${package_dir})
install(FILES cmake/embed.cmake DESTINATION ${package_dir})
install(DIRECTORY cmake/embed DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME typenet-${PROJECT_VERSION}) # the same on every system
  include(CPack)
endif()
