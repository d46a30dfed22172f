/* The functions that cutil.h and shrUtils.h both have, each under a prefix of its own. */

void WASTE_NAME(Free)(void *memory);
char *WASTE_NAME(FindFilePath)(const char *name, const char *program);

/* Files of numbers. */
WASTE_BOOLEAN WASTE_NAME(ReadFilef)(const char *path, float **data, unsigned *count, WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(ReadFiled)(const char *path, double **data, unsigned *count,
                                    WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(ReadFilei)(const char *path, int **data, unsigned *count, WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(ReadFileui)(const char *path, unsigned **data, unsigned *count,
                                     WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(ReadFileb)(const char *path, char **data, unsigned *count, WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(ReadFileub)(const char *path, unsigned char **data, unsigned *count,
                                     WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(WriteFilef)(const char *path, const float *data, unsigned count,
                                     float tolerance, WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(WriteFiled)(const char *path, const double *data, unsigned count,
                                     double tolerance, WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(WriteFilei)(const char *path, const int *data, unsigned count,
                                     WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(WriteFileui)(const char *path, const unsigned *data, unsigned count,
                                      WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(WriteFileb)(const char *path, const char *data, unsigned count,
                                     WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(WriteFileub)(const char *path, const unsigned char *data, unsigned count,
                                      WASTE_VERBOSE);

/* Images. */
WASTE_BOOLEAN WASTE_NAME(LoadPGMub)(const char *path, unsigned char **pixels, unsigned *width,
                                    unsigned *height);
WASTE_BOOLEAN WASTE_NAME(LoadPGMs)(const char *path, unsigned short **pixels, unsigned *width,
                                   unsigned *height);
WASTE_BOOLEAN WASTE_NAME(LoadPGMi)(const char *path, unsigned **pixels, unsigned *width,
                                   unsigned *height);
WASTE_BOOLEAN WASTE_NAME(LoadPGMf)(const char *path, float **pixels, unsigned *width,
                                   unsigned *height);
WASTE_BOOLEAN WASTE_NAME(LoadPPMub)(const char *path, unsigned char **pixels, unsigned *width,
                                    unsigned *height);
WASTE_BOOLEAN WASTE_NAME(LoadPPM4ub)(const char *path, unsigned char **pixels, unsigned *width,
                                     unsigned *height);
WASTE_BOOLEAN WASTE_NAME(SavePGMub)(const char *path, const unsigned char *pixels, unsigned width,
                                    unsigned height);
WASTE_BOOLEAN WASTE_NAME(SavePGMs)(const char *path, const unsigned short *pixels, unsigned width,
                                   unsigned height);
WASTE_BOOLEAN WASTE_NAME(SavePGMi)(const char *path, const unsigned *pixels, unsigned width,
                                   unsigned height);
WASTE_BOOLEAN WASTE_NAME(SavePGMf)(const char *path, const float *pixels, unsigned width,
                                   unsigned height);
WASTE_BOOLEAN WASTE_NAME(SavePPMub)(const char *path, const unsigned char *pixels, unsigned width,
                                    unsigned height);
WASTE_BOOLEAN WASTE_NAME(SavePPM4ub)(const char *path, const unsigned char *pixels, unsigned width,
                                     unsigned height);

/* The command line. */
WASTE_BOOLEAN WASTE_NAME(CheckCmdLineFlag)(int argc, const char **argv, const char *name);
WASTE_BOOLEAN WASTE_NAME(GetCmdLineArgumenti)(int argc, const char **argv, const char *name,
                                              int *value);
WASTE_BOOLEAN WASTE_NAME(GetCmdLineArgumentu)(int argc, const char **argv, const char *name,
                                              unsigned *value);
WASTE_BOOLEAN WASTE_NAME(GetCmdLineArgumentf)(int argc, const char **argv, const char *name,
                                              float *value);
WASTE_BOOLEAN WASTE_NAME(GetCmdLineArgumentstr)(int argc, const char **argv, const char *name,
                                                char **value);
WASTE_BOOLEAN WASTE_NAME(GetCmdLineArgumentListstr)(int argc, const char **argv, const char *name,
                                                    char **values, unsigned *count);

/* Comparisons. */
WASTE_BOOLEAN WASTE_NAME(Comparef)(const float *wanted, const float *got, unsigned count);
WASTE_BOOLEAN WASTE_NAME(Comparefe)(const float *wanted, const float *got, unsigned count,
                                    float tolerance);
WASTE_BOOLEAN WASTE_NAME(Comparefet)(const float *wanted, const float *got, unsigned count,
                                     float tolerance, float misses);
WASTE_BOOLEAN WASTE_NAME(CompareL2fe)(const float *wanted, const float *got, unsigned count,
                                      float tolerance);
WASTE_BOOLEAN WASTE_NAME(Comparei)(const int *wanted, const int *got, unsigned count);
WASTE_BOOLEAN WASTE_NAME(Compareuit)(const unsigned *wanted, const unsigned *got, unsigned count,
                                     float tolerance, float misses);
WASTE_BOOLEAN WASTE_NAME(Compareub)(const unsigned char *wanted, const unsigned char *got,
                                    unsigned count);
WASTE_BOOLEAN WASTE_NAME(Compareube)(const unsigned char *wanted, const unsigned char *got,
                                     unsigned count, float tolerance);
WASTE_BOOLEAN WASTE_NAME(Compareubt)(const unsigned char *wanted, const unsigned char *got,
                                     unsigned count, float tolerance, float misses);
WASTE_BOOLEAN WASTE_NAME(ComparePPM)(const char *got, const char *wanted, float tolerance,
                                     float misses, WASTE_VERBOSE);
WASTE_BOOLEAN WASTE_NAME(ComparePGM)(const char *got, const char *wanted, float tolerance,
                                     float misses, WASTE_VERBOSE);

#undef WASTE_NAME
#undef WASTE_BOOLEAN
#undef WASTE_VERBOSE
