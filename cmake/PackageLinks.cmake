# CPack runs this between installing the toolkit and packing it.

foreach(path bin/wastecc bin/waste share/wastecc share/doc/wastecc
             share/man/man1/wastecc.1 share/man/man1/waste.1)
  cmake_path(GET path PARENT_PATH folder)
  file(RELATIVE_PATH target /usr/${folder} ${CPACK_INSTALL_PREFIX}/${path})
  file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}/usr/${folder})
  file(CREATE_LINK ${target} ${CPACK_TEMPORARY_DIRECTORY}/usr/${path} SYMBOLIC)
endforeach()

execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${CPACK_WASTE_PYTHON} ${CMAKE_CURRENT_LIST_DIR}/../packaging/licences.py ${CPACK_WASTE_BUILD}
          ${CPACK_TEMPORARY_DIRECTORY}${CPACK_INSTALL_PREFIX})

# This toolkit does not move, so its linker scripts can say where it is; see LinkNames.cmake.
file(GLOB candidates ${CPACK_TEMPORARY_DIRECTORY}${CPACK_INSTALL_PREFIX}/lib64/*.so)
foreach(script IN LISTS candidates)
  file(READ ${script} text LIMIT 1000)
  if(text MATCHES "^INPUT" AND NOT IS_SYMLINK ${script})
    string(REPLACE "\"lib" "\"${CPACK_INSTALL_PREFIX}/lib64/lib" text "${text}")
    file(WRITE ${script} "${text}")
  endif()
endforeach()
