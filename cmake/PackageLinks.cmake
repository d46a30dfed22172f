# CPack runs this between installing the toolkit and packing it.

foreach(path bin/wastecc bin/waste share/wastecc share/doc/wastecc
             share/man/man1/wastecc.1 share/man/man1/waste.1)
  cmake_path(GET path PARENT_PATH folder)
  file(RELATIVE_PATH target /usr/${folder} ${CPACK_INSTALL_PREFIX}/${path})
  file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}/usr/${folder})
  file(CREATE_LINK ${target} ${CPACK_TEMPORARY_DIRECTORY}/usr/${path} SYMBOLIC)
endforeach()
