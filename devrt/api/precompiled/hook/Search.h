// Which file the dynamic loader opens for a library.
#pragma once

namespace waste::hook {

/// Ours, if the name or path is that of one of NVIDIA's libraries which we stand in for. Or null.
const char *findStandIn(const char *Name);

/// This toolkit's, if the name or path is that of any toolkit's library, wherever the program was
/// built. The toolkit's OpenMP and SLEEF serve only if Name, the last place to look, has none.
const char *findOwnLibrary(const char *Name, bool IsLastResort);

/// A process has one copy of the C++ library and its like, which whoever asks first decides. Our
/// libraries come with the system's, and a program, such as conda's Python, may have others. Gives
/// the newest of those and of the one at Found, so that it serves everybody.
const char *findNewestCopy(const char *Found, bool IsSystems);

} // namespace waste::hook
