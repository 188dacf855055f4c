add_test(NAME Layering.IncludesFollowTheArchitecture
  COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_DIR}/check.cmake)
