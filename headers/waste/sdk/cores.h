/* The arithmetic units in a multiprocessor of each compute capability. */
#ifndef WASTE_SDK_CORES_H
#define WASTE_SDK_CORES_H

#ifdef __cplusplus
/* Some programs define these themselves, and overload resolution prefers theirs to a template. */
template <class TNumber> inline int _ConvertSMVer2Cores(TNumber major, int minor) {
  if (major <= 3)
    return major == 1 ? 8 : major == 3 ? 192 : minor == 0 ? 32 : 48;
  return major == 7 || (minor == 0 && (major == 6 || major == 8)) ? 64 : 128;
}
template <class TNumber> inline int _ConvertSMVer2CoresDrvApi(TNumber major, int minor) {
  return _ConvertSMVer2Cores<TNumber>(major, minor);
}
template <class TNumber> inline int ConvertSMVer2Cores(TNumber major, int minor) {
  return _ConvertSMVer2Cores<TNumber>(major, minor);
}
#endif

#endif
