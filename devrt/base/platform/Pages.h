// The process's own pages. A range starts on a page, and fresh pages read as zeros.
#pragma once

#include <cstddef>
#include <cstdint>

namespace waste::platform {

enum class Protection : uint8_t { None, Read, ReadWrite };

/// Shared pages can be given a second address. A forked child has the very same ones.
enum class Sharing : uint8_t { Private, Shared };

/// The runtime needs this to be cpu::PageSize.
size_t systemPageSize();

/// Fresh pages that take no memory until they are touched, or null.
char *mapPages(size_t Size, Sharing How);
/// Likewise, and never backed by huge pages, of which a stack would use little.
char *mapStacks(size_t Size);
/// Puts fresh pages in place of whatever is mapped there.
bool replacePages(void *Begin, size_t Size, Sharing How);
/// Makes shared pages appear at Alias as well, in place of whatever is mapped there.
bool aliasPages(void *Begin, size_t Size, void *Alias);
void unmapPages(void *Begin, size_t Size);

/// Gives the memory back and keeps the addresses. Pages that are mapped as How says then read as
/// zeros, through every alias.
bool discardPages(void *Begin, size_t Size, Sharing How);

bool protectPages(void *Begin, size_t Size, Protection Wanted);
void preferHugePages(void *Begin, size_t Size);

/// Whether all of a range, which may start anywhere, is mapped with any protection.
bool isMapped(uint64_t Address, size_t Size);

} // namespace waste::platform
