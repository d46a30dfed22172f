# The parts of the toolkit through which packages find wastecc under `waste`.

# A link for each name under which a library that we stand in for is opened. Unlike those in lib64,
# which are for the linker, each leads to a shared library.
get_property(sonames GLOBAL PROPERTY WASTE_SONAMES)
list(FILTER sonames EXCLUDE REGEX nvrtc)
foreach(soname IN LISTS sonames ITEMS libcuda.so.1)
  waste_toolkit_link(compat/${soname} ../lib64/${soname})
  string(REGEX REPLACE "[.0-9]+$" "" name ${soname})
  set(newest_${name} ${soname})
  list(APPEND bare_names ${name})
endforeach()
list(REMOVE_DUPLICATES bare_names)
foreach(name IN LISTS bare_names)
  waste_toolkit_link(compat/${name} ../lib64/${newest_${name}})
endforeach()

waste_toolkit_link(bin/ptxas wastecc-ptxas)
waste_toolkit_link(compat/bin/nvidia-smi ../../bin/nvidia-smi)

# pytest finds a plug-in through the metadata of a distribution.
set(metadata wastecc-${PROJECT_VERSION}.dist-info)
file(CONFIGURE OUTPUT share/wastecc/python/${metadata}/METADATA
  CONTENT "Metadata-Version: 2.1\nName: wastecc\nVersion: ${PROJECT_VERSION}
Summary: A stand-in for nvcc that runs CUDA programs on the CPU\nLicense: Apache-2.0\n")
file(CONFIGURE OUTPUT share/wastecc/python/${metadata}/entry_points.txt
  CONTENT "[pytest11]\nwastecc = wastecc_pytest\n")
set(copied sitecustomize.py wastecc.py wastecc_pytest.py cuda12/c10/cuda/CUDAMacros.h)
foreach(file IN LISTS copied)
  configure_file(driver/python/${file} share/wastecc/python/${file} COPYONLY)
endforeach()
foreach(file IN LISTS copied ITEMS ${metadata}/METADATA ${metadata}/entry_points.txt)
  waste_install_in_place(share/wastecc/python/${file})
endforeach()
