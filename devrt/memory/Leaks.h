// Memory that the program never freed.
#pragma once

namespace waste::memory {

/// Submits a finding for each line that allocated what is still live.
void reportLeaks();

} // namespace waste::memory
