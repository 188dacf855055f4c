# A program of its own, because the linker redirects all of its calls to fsync.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  kineo_tests(file_sync -Wl,--wrap=fsync)
endif()
