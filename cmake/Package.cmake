# The .deb keeps the toolkit in a folder of its own, so that it hides no file of NVIDIA's, and links
# to the programs and man pages from the usual places.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGING_INSTALL_PREFIX /usr/lib/wastecc)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX ${CPACK_PACKAGING_INSTALL_PREFIX})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/PackageLinks.cmake)
set(CPACK_WASTE_PYTHON ${Python3_EXECUTABLE})
set(CPACK_WASTE_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)

set(CPACK_PACKAGE_CONTACT "The wastecc developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "stand-in for nvcc that runs CUDA on the CPU")
set(CPACK_PACKAGE_DESCRIPTION
    "Builds unmodified CUDA programs for the CPU, with no GPU and no NVIDIA\n"
    "software, and checks their memory accesses as they run.")
list(JOIN CPACK_PACKAGE_DESCRIPTION "" CPACK_PACKAGE_DESCRIPTION)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What compiling and linking a user's program needs, beyond the libraries that we load.
set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)

include(CPack)
