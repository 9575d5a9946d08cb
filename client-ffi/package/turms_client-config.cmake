# find_package(turms_client) gives the targets turms::client and turms::client_static.
if(TARGET turms::client)
  return()
endif()
get_filename_component(turms_client_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(turms::client SHARED IMPORTED)
set_target_properties(turms::client PROPERTIES
  IMPORTED_LOCATION "${turms_client_PREFIX}/lib/libturms_client.so"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${turms_client_PREFIX}/include")

add_library(turms::client_static STATIC IMPORTED)
set_target_properties(turms::client_static PROPERTIES
  IMPORTED_LOCATION "${turms_client_PREFIX}/lib/libturms_client.a"
  INTERFACE_INCLUDE_DIRECTORIES "${turms_client_PREFIX}/include"
  INTERFACE_LINK_LIBRARIES "pthread;dl;m")
