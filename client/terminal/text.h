#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cumulo {

// The text with each byte of a control character, or of broken UTF-8, spelled as `\xNN`. Whatever a
// user or a server wrote passes through here on its way to the terminal.
std::string Printable(std::string_view text);

// The same JSON value, with an escape for each control character that JSON allows in a string.
std::string PrintableJson(std::string_view json);

// The columns that printable text takes on a terminal.
int Width(std::string_view printable);

bool IsUtf8(std::string_view text);

// The finite number that the text is, if any.
std::optional<double> AsNumber(const std::string& text);

// The text as one word of a shell's command, in quotes if it needs them.
std::string ShellWord(const std::string& text);

// Such as "1,250,000".
std::string FormatCount(int64_t count);
// Such as "0.25 s", "42 s", "3 min 05 s" or "2 h 10 min".
std::string FormatDuration(double seconds);
// Such as "640 B" or "1.25 GB".
std::string FormatBytes(double bytes);
// Such as "7.5 MLUPS" or "31,200 MLUPS".
std::string FormatMlups(double mlups);

// Writes a line for the user to standard error.
void Say(std::string_view text);

}  // namespace cumulo
