# cmake -DFILES=... -DOUTPUT=... -P EmbedExamples.cmake writes the source that defines
# ExampleFiles(). Each file lies in a folder that has its example's name.

set(entries "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME example)
  file(SIZE "${file}" size)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "      {\"${example}\", \"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"client/examples.h\"

std::span<const cumulo::ExampleFile> cumulo::ExampleFiles() {
  static const std::vector<ExampleFile> files = {
${entries}  };
  return files;
}
")
