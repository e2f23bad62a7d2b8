#include "common/version.h"

namespace cumulo {

const char* Version() { return CUMULO_VERSION; }

}  // namespace cumulo
