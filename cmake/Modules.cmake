# splitcheck_add_module(NAME HEADERS file... SOURCES file... [USES module...] [LIBRARIES target...])
#
# One folder of splitcheck::properties. Others include its HEADERS as splitcheck/properties/FILE;
# its other headers are its own. It sees only the HEADERS of the modules that it USES, and of those
# that they use, so a forbidden include does not compile.
function(splitcheck_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;SOURCES;USES;LIBRARIES")
  set(target splitcheck_${name})
  set(visible "${PROJECT_BINARY_DIR}/include/${name}")
  file(REMOVE_RECURSE "${visible}")
  file(MAKE_DIRECTORY "${visible}/splitcheck/properties")
  foreach(header IN LISTS arg_HEADERS)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${header}"
         "${visible}/splitcheck/properties/${header}" SYMBOLIC)
    set_property(TARGET splitcheck_properties APPEND
                 PROPERTY SPLITCHECK_HEADERS "${CMAKE_CURRENT_SOURCE_DIR}/${header}")
  endforeach()

  add_library(${target} OBJECT ${arg_SOURCES})
  list(TRANSFORM arg_USES PREPEND splitcheck_)
  target_include_directories(${target} PUBLIC "${visible}")
  target_link_libraries(${target} PUBLIC splitcheck::reader ${arg_USES}
                        PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${arg_LIBRARIES})

  target_sources(splitcheck_properties PRIVATE $<TARGET_OBJECTS:${target}>)
  target_include_directories(splitcheck_properties INTERFACE "$<BUILD_INTERFACE:${visible}>")
  target_link_libraries(splitcheck_properties PRIVATE ${arg_LIBRARIES})
endfunction()
