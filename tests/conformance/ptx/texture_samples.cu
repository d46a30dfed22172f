// Multi-sample fetches, from the only textures that there are: those of one sample.
#include "parts/textures.h"

#define FORMS(F) \
  F(first, Plane, "tex.2dms.v4.f32.s32", "{0, I, J, J}]") \
  F(any, Plane, "tex.2dms.v4.f32.s32", "{WHOLE_LEVEL, I, J, J}], {DX, DY}") \
  F(planes, Planes, "tex.a2dms.v4.f32.s32", "{LAYER, 0, I, J}]")

SURVEY(FORMS)
