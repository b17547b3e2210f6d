# Defines Clangor::clangor, the shared library, and Clangor::clangor_static.

if(TARGET Clangor::clangor)
  return()
endif()

get_filename_component(_clangor_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(Clangor::clangor SHARED IMPORTED)
set_target_properties(Clangor::clangor PROPERTIES
  IMPORTED_LOCATION "${_clangor_prefix}/@SHARED@"
  INTERFACE_INCLUDE_DIRECTORIES "${_clangor_prefix}/include")
if(WIN32)
  set_target_properties(Clangor::clangor PROPERTIES IMPORTED_IMPLIB "${_clangor_prefix}/@IMPORT@")
else()
  set_target_properties(Clangor::clangor PROPERTIES IMPORTED_SONAME "@SONAME@")
endif()

add_library(Clangor::clangor_static STATIC IMPORTED)
set_target_properties(Clangor::clangor_static PROPERTIES
  IMPORTED_LOCATION "${_clangor_prefix}/@STATIC@"
  INTERFACE_INCLUDE_DIRECTORIES "${_clangor_prefix}/include"
  INTERFACE_LINK_LIBRARIES "@SYSTEM_LIST@")

unset(_clangor_prefix)
