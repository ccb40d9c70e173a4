# Built by install-engines, against an installed splitcheck. It is no part of splitcheck's build.
cmake_minimum_required(VERSION 3.25)
project(dmlc_adapter LANGUAGES CXX)

find_package(dmlc REQUIRED)
find_package(splitcheck REQUIRED COMPONENTS gtest)

add_executable(dmlc_adapter dmlc_adapter.cc)
# dmlc's own package gives a wrong version.
target_compile_definitions(dmlc_adapter PRIVATE DMLC_RELEASE="${DMLC_RELEASE}")
target_link_libraries(dmlc_adapter PRIVATE dmlc::dmlc splitcheck::gtest)
