# `cpack` in the build tree makes a tarball and a Debian package. The package has a prefix of its
# own, since NVIDIA's packages own the same file names under /usr.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME isomem-${ISOMEM_BACKEND})
set(CPACK_PACKAGE_CONTACT "The isomem project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_PROVIDES isomem)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS isomem)
file(CONFIGURE OUTPUT cpack-prefix.cmake @ONLY CONTENT [[
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_PACKAGING_INSTALL_PREFIX /opt/isomem)
endif()
]])
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/cpack-prefix.cmake)
include(CPack)
