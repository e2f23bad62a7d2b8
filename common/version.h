#pragma once

namespace cumulo {

// The release, such as "0.1.0".
const char* Version();

}  // namespace cumulo
