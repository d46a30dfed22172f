# Sets WASTE_CCCL to the folder of CCCL (Thrust, CUB and libcu++), which is not part of this project.
# Where the build folder has a folder `cccl`, as ./dev makes it, that is kept at the pinned version.

# The one that CUDA 13.0 comes with. Later ones drop names that programs for that toolkit use.
set(pinned 3.0.1)
set(folder ${PROJECT_BINARY_DIR}/cccl)

string(FIND "${WASTE_CCCL}" "${folder}/" place)
if(place EQUAL 0)
  unset(WASTE_CCCL CACHE)
endif()

file(GLOB installed ${folder}/conda-meta/cccl-${pinned}-*.json)
find_program(WASTE_CONDA NAMES micromamba conda)
if(EXISTS ${folder} AND NOT installed AND NOT WASTE_CCCL AND WASTE_CONDA)
  message(NOTICE "Installing CCCL ${pinned} from conda-forge in ${folder}")
  file(REMOVE_RECURSE ${folder}.new)
  execute_process(
    COMMAND ${WASTE_CONDA} create -qy -p ${folder}.new --override-channels -c conda-forge
            cccl=${pinned}
    RESULT_VARIABLE failed OUTPUT_QUIET)
  if(failed)
    message(WARNING "CCCL ${pinned} could not be installed; see docs/cccl.md")
  else()
    file(REMOVE_RECURSE ${folder})
    file(RENAME ${folder}.new ${folder})
  endif()
endif()

find_path(WASTE_CCCL thrust/version.h HINTS ${folder}/include PATH_SUFFIXES cccl NO_DEFAULT_PATH
  DOC "The folder that holds CCCL's thrust, cub, cuda and nv")
