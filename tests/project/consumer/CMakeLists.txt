cmake_minimum_required(VERSION 3.19)
project(consumer C CXX)

find_package(tally 0.1 REQUIRED)
configure_file(main.c main.cpp COPYONLY)

foreach(language c cpp)
  add_executable(shared-${language} main.${language})
  target_link_libraries(shared-${language} tally::tally)
  add_executable(static-${language} main.${language})
  target_link_libraries(static-${language} tally::static)
endforeach()
