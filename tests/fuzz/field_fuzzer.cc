// A field file, which a user can upload for `initial.from`.

#include "tests/fuzz/fuzzer.h"
#include "worker/output/field_reader.h"

namespace cumulo {

absl::Status Fuzz(std::string_view bytes) {
  CUMULO_ASSIGN_OR_RETURN(const Field field, ParseField(bytes));
  Require(field.cells() > 0 && field.pressure.size() == field.cells() &&
              field.solid.size() == field.cells() && field.velocity.size() == 3 * field.cells(),
          "a field has values for each cell");
  return absl::OkStatus();
}

std::vector<std::string> Seeds() {
  std::string file = R"xml(<VTKFile><ImageData WholeExtent="0 2 0 1 0 0" Origin="0 0 0"
Spacing="0.5 0.5 0.5"><Piece><CellData><DataArray Name="velocity" offset="0"/>
<DataArray Name="pressure" offset="32"/><DataArray Name="solid" offset="48"/>
</CellData></Piece></ImageData><AppendedData encoding="raw">
_)xml";
  for (const uint64_t size : {24, 8, 2}) {
    file.append(reinterpret_cast<const char*>(&size), sizeof size).append(size, '\0');
  }
  return {file};
}

}  // namespace cumulo
