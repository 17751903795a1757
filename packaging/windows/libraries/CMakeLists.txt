# Builds the libraries for Windows from the sources in SOURCES, and installs them where toolchain.cmake looks, under
# the names that they have on Debian.
cmake_minimum_required(VERSION 3.22)
project(glbeam_libraries LANGUAGES C CXX)
include(ExternalProject)

set(CMAKE_INSTALL_PREFIX ${windows_libraries})
set(include ${windows_libraries}/include)
set(lib ${windows_libraries}/lib)
set(zlib ${lib}/libz.a)
set(CMAKE_C_FLAGS "-O2 -DNDEBUG -w")
set(CMAKE_CXX_FLAGS "-O2 -DNDEBUG -w")
# Apart from the library that would bring in a DLL.
configure_file(/usr/x86_64-w64-mingw32/lib/libz.a ${zlib} COPYONLY)

function(cmake_package package target)
  cmake_parse_arguments(arg "" "" "DEFINES;LINKS" ${ARGN})
  file(CONFIGURE OUTPUT ${lib}/cmake/${package}/${package}Config.cmake @ONLY CONTENT [[
if(NOT TARGET @target@)
  add_library(@target@ INTERFACE IMPORTED)
  set_target_properties(@target@ PROPERTIES
    INTERFACE_COMPILE_DEFINITIONS "@arg_DEFINES@" INTERFACE_LINK_LIBRARIES "@arg_LINKS@")
endif()
]])
endfunction()

function(pkg_config_package package folder libraries)
  file(CONFIGURE OUTPUT ${lib}/pkgconfig/${package}.pc CONTENT
    "Name: ${package}\nDescription:\nVersion: 0\nCflags: -I\"${include}/${folder}\"\nLibs: -L\"${lib}\" ${libraries}\n")
endfunction()

function(compile name)
  file(GLOB sources ${ARGN})
  add_library(${name} STATIC ${sources})
  install(TARGETS ${name})
endfunction()

function(compile_with_cmake name folder)
  ExternalProject_Add(${name} SOURCE_DIR ${folder} BINARY_DIR ${name} CMAKE_ARGS
    --toolchain ${CMAKE_TOOLCHAIN_FILE} --log-level=ERROR -Wno-dev -DCMAKE_INSTALL_PREFIX=${windows_libraries}
    -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF ${ARGN}
    LOG_CONFIGURE ON LOG_BUILD ON LOG_INSTALL ON LOG_OUTPUT_ON_FAILURE ON)
endfunction()

include(headers.cmake)
cmake_package(fmt fmt::fmt DEFINES FMT_HEADER_ONLY)
cmake_package(glm glm::glm)
cmake_package(CLI11 CLI11::CLI11)
cmake_package(Eigen3 Eigen3::Eigen)
cmake_package(nlohmann_json nlohmann_json::nlohmann_json)
cmake_package(tomlplusplus tomlplusplus::tomlplusplus)
cmake_package(ZLIB ZLIB::ZLIB LINKS ${zlib})

file(CONFIGURE OUTPUT stb.c CONTENT "#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb/stb_image_write.h>\n")
compile(stb ${PROJECT_BINARY_DIR}/stb.c)
target_include_directories(stb PRIVATE ${include})
pkg_config_package(stb stb -lstb)

compile(zstd ${SOURCES}/libzstd/lib/common/*.c ${SOURCES}/libzstd/lib/*compress/*.c)
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)
install(FILES ${SOURCES}/libzstd/lib/zstd.h TYPE INCLUDE)
pkg_config_package(libzstd "" -lzstd)

set(PROJECT_VERSION_MAJOR 1)
set(PROJECT_VERSION_MINOR 1)
set(PROJECT_VERSION_PATCH 0)
set(HAVE_SYS_UIO_H_01 0)
configure_file(${SOURCES}/snappy/snappy-stubs-public.h.in snappy-stubs-public.h)
# blosc's own stand-in for pthreads clashes with MinGW's.
file(READ ${SOURCES}/c-blosc/blosc/blosc.c text)
string(REGEX REPLACE "\"win32/pthread.[ch]\"" "<pthread.h>" text "${text}")
file(WRITE ${PROJECT_BINARY_DIR}/blosc_with_pthreads.c "${text}")
compile(blosc ${PROJECT_BINARY_DIR}/blosc_with_pthreads.c ${SOURCES}/c-blosc/blosc/blosclz.c
  ${SOURCES}/c-blosc/blosc/fastcopy.c ${SOURCES}/c-blosc/blosc/shuffle.c ${SOURCES}/c-blosc/blosc/*-generic.c
  ${SOURCES}/c-blosc/blosc/*-sse2.c ${SOURCES}/lz4/lib/lz4.c ${SOURCES}/lz4/lib/lz4hc.c
  ${SOURCES}/snappy/snappy.cc ${SOURCES}/snappy/snappy-c.cc ${SOURCES}/snappy/snappy-s*.cc)
target_compile_definitions(blosc PRIVATE HAVE_LZ4 HAVE_SNAPPY HAVE_ZLIB HAVE_ZSTD SHUFFLE_SSE2_ENABLED)
target_compile_options(blosc PRIVATE -mxsave)
target_include_directories(blosc PRIVATE
  ${PROJECT_BINARY_DIR} ${SOURCES}/c-blosc/blosc ${SOURCES}/lz4/lib ${SOURCES}/snappy ${SOURCES}/libzstd/lib)
install(FILES ${SOURCES}/c-blosc/blosc/blosc.h ${SOURCES}/c-blosc/blosc/blosc-export.h TYPE INCLUDE)
pkg_config_package(blosc "" "-lblosc -lzstd -lz")

compile(imgui ${SOURCES}/imgui/imgui.cpp ${SOURCES}/imgui/imgui_[dtw][ari]*.cpp
  ${SOURCES}/imgui/misc/cpp/imgui_stdlib.cpp ${SOURCES}/imgui/backends/imgui_impl_glfw.cpp
  ${SOURCES}/imgui/backends/imgui_impl_opengl3.cpp)
target_include_directories(imgui PRIVATE ${SOURCES}/imgui ${SOURCES}/glfw3/include)
pkg_config_package(imgui imgui "-limgui -lglfw3 -limm32")

compile_with_cmake(glfw ${SOURCES}/glfw3 -DGLFW_BUILD_DOCS=OFF -DGLFW_BUILD_EXAMPLES=OFF -DGLFW_BUILD_TESTS=OFF)

# HDF5 cannot ask a cross-compiler for its digits, and includes a header that it does not use. Several threads call it,
# as they may Debian's; linked statically, only its locking by pthreads works.
file(CONFIGURE OUTPUT hdf5/pac_Cconftest.out CONTENT "21;33;")
file(CONFIGURE OUTPUT empty/sys/wait.h CONTENT "")
compile_with_cmake(hdf5 ${SOURCES}/hdf5
  -DCMAKE_C_STANDARD_INCLUDE_DIRECTORIES=${PROJECT_BINARY_DIR}/empty "-DCMAKE_C_FLAGS_RELEASE=-O1 -DNDEBUG -DH5_HAVE_THREADSAFE"
  -DHDF5_ENABLE_THREADSAFE=ON -DH5_HAVE_IOEO=0 -DHDF5_DISABLE_COMPILER_WARNINGS=ON -DHDF5_NO_PACKAGES=ON
  -DHDF5_ENABLE_Z_LIB_SUPPORT=ON -DZLIB_USE_STATIC_LIBS=ON -DCMAKE_IGNORE_PATH=${lib}/cmake/ZLIB
  -DHDF5_BUILD_CPP_LIB=OFF -DHDF5_BUILD_EXAMPLES=OFF -DHDF5_BUILD_HL_LIB=OFF -DHDF5_BUILD_TOOLS=OFF
  -DHDF5_BUILD_UTILS=OFF -DHDF5_EXTERNALLY_CONFIGURED=OFF -DHDF5_INSTALL_CMAKE_DIR=unused)
cmake_package(HDF5 HDF5::HDF5 LINKS ${lib}/libhdf5.a ${zlib})
file(CONFIGURE OUTPUT ${lib}/cmake/HDF5/HDF5ConfigVersion.cmake CONTENT "set(PACKAGE_VERSION 1.10) # Or later; matio asks.\n")

# Only the tests need these.
compile_with_cmake(googletest /usr/src/googletest -DCMAKE_CXX_FLAGS_RELEASE=-O0)
compile_with_cmake(matio ${SOURCES}/libmatio -DMATIO_SHARED=OFF -DCMAKE_C_FLAGS_RELEASE=-O0
  -DCMAKE_C_STANDARD_INCLUDE_DIRECTORIES=${include})
add_dependencies(matio hdf5)
pkg_config_package(matio "" "-lmatio -lhdf5 -lz")
