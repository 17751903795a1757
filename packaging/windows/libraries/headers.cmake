# Puts the headers that are the same on every system into ${include}, apart from Linux's own. Also a script:
#   cmake -Dinclude=FOLDER -P headers.cmake
file(MAKE_DIRECTORY ${include})
foreach(folder CLI eigen3/Eigen fmt glm imgui nlohmann stb toml++)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK /usr/include/${folder} ${include}/${name} SYMBOLIC)
endforeach()

# GCC 12 gives a path's text as UTF-8, but takes it as Latin-1. This copy of its header takes UTF-8 too.
execute_process(COMMAND x86_64-w64-mingw32-g++-posix -print-file-name=include/c++/bits/fs_path.h
  OUTPUT_VARIABLE header OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(READ ${header} text)
string(REPLACE "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>" "_UCvt : std::codecvt_utf8_utf16<wchar_t>"
  text "${text}")
file(WRITE ${include}/fs_path.new "${text}")
configure_file(${include}/fs_path.new ${include}/bits/fs_path.h COPYONLY)
