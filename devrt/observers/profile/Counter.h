// The observer behind --profile.
#pragma once

#include "devrt/engine/exec/Observer.h"

namespace waste::profile {

/// Adds the launch to the profile when it is destroyed.
std::unique_ptr<exec::Observer> countCosts(const exec::Grid &Launch);

} // namespace waste::profile
