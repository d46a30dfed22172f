// The wording of a race.
#pragma once

#include "devrt/engine/exec/KernelReports.h"
#include "devrt/observers/check/RaceShadow.h"

namespace waste::check {

/// Locate is called only if the race is the first at its line.
void reportRace(const exec::Grid &Launch, const Encounter &Race, bool IsHarmless,
                const std::function<exec::Whereabouts()> &Locate);

} // namespace waste::check
