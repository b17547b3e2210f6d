# cmake -S crates/clangor-capi/examples -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(ClangorExamples C)

find_package(Clangor 0.1 REQUIRED)
find_package(SDL2)
if(UNIX)
  link_libraries(m)
endif()

add_executable(device device.c)
target_link_libraries(device Clangor::clangor)

add_executable(device_static device.c)
target_link_libraries(device_static Clangor::clangor_static)

if(SDL2_FOUND)
  add_executable(sdl2 sdl2.c)
  target_link_libraries(sdl2 Clangor::clangor SDL2::SDL2)
endif()
