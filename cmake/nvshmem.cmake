# The names under which existing programs and build files look for NVSHMEM. Each leads to the one
# library, so a process has one runtime however its parts were linked.

# Headers, as spelling=what it includes.
foreach(entry
    nvshmem_host.h=nvshmemx.h
    host/nvshmem_api.h=nvshmem.h
    host/nvshmemx_api.h=nvshmemx.h
    device_host/nvshmem_common.cuh=nvshmem.h
    device_host/nvshmem_types.h=nvshmem/types.h
    device_host/nvshmem_tensor.h=isomem/device/tile/tensor.hpp)
  string(REGEX MATCH "(.*)=(.*)" entry ${entry})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/${CMAKE_MATCH_1}
       CONTENT "#pragma once\n#include \"${CMAKE_MATCH_2}\"\n")
endforeach()

# Build scripts read the digits from this one, so it is a copy.
set(version_header ${PROJECT_SOURCE_DIR}/include/nvshmem/version.h)
configure_file(${version_header} ${PROJECT_BINARY_DIR}/include/non_abi/nvshmem_version.h COPYONLY)
file(STRINGS ${version_header} parts REGEX "VENDOR_(MAJOR|MINOR|PATCH)_VERSION")
list(TRANSFORM parts REPLACE ".* " "")
list(JOIN parts . nvshmem_version)

# The archive holds the shared library. GNU ld links against that, and device linkers skip it; but
# the driver's refuses an archive that has no device code at all.
set(members isomem)
set(member_files $<TARGET_FILE:isomem>)
if(ISOMEM_BACKEND_CUDA)
  file(CONFIGURE OUTPUT placeholder.cu CONTENT "__device__ int isomem_placeholder;\n")
  add_library(isomem_placeholder OBJECT ${PROJECT_BINARY_DIR}/placeholder.cu)
  set_target_properties(isomem_placeholder PROPERTIES
    CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 80-virtual POSITION_INDEPENDENT_CODE ON)
  list(APPEND members isomem_placeholder)
  list(APPEND member_files $<TARGET_OBJECTS:isomem_placeholder>)
endif()
set(links ${PROJECT_BINARY_DIR}/nvshmem)
add_custom_command(OUTPUT ${links}/libnvshmem.a DEPENDS ${members}
  COMMAND ${CMAKE_COMMAND} -E rm -f ${links}/libnvshmem.a
  COMMAND ${CMAKE_AR} rcs ${links}/libnvshmem.a ${member_files})
add_custom_target(isomem_archive ALL DEPENDS ${links}/libnvshmem.a)

file(MAKE_DIRECTORY ${links})
file(CREATE_LINK libnvshmem.a ${links}/libnvshmem_device.a SYMBOLIC)
foreach(name libnvshmem.so libnvshmem_host.so libnvshmem_host.so.3 libnvshmem_device.so)
  file(CREATE_LINK libisomem.so.${PROJECT_VERSION_MAJOR} ${links}/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${links}/ TYPE LIB)

include(cmake/nvshmem-targets.cmake)
set(nvshmem_package ${CMAKE_INSTALL_LIBDIR}/cmake/nvshmem)
configure_package_config_file(cmake/nvshmem-config.cmake.in nvshmem-config.cmake
  INSTALL_DESTINATION ${nvshmem_package}
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(nvshmem-config-version.cmake
  VERSION ${nvshmem_version} COMPATIBILITY AnyNewerVersion)
install(FILES cmake/nvshmem-targets.cmake ${PROJECT_BINARY_DIR}/nvshmem-config.cmake
  ${PROJECT_BINARY_DIR}/nvshmem-config-version.cmake DESTINATION ${nvshmem_package})
