/* The part of cuda_runtime_api.h that loads code at run time, and leads to the driver API. */

/* Libraries. */
cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code,
                                enum cudaJitOption *jitOptions, void **jitValues, unsigned jitCount,
                                enum cudaLibraryOption *options, void **values, unsigned count);
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                    enum cudaJitOption *jitOptions, void **jitValues,
                                    unsigned jitCount, enum cudaLibraryOption *options,
                                    void **values, unsigned count);
cudaError_t cudaLibraryUnload(cudaLibrary_t library);
cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *size, cudaLibrary_t library,
                                 const char *name);
cudaError_t cudaLibraryGetManaged(void **pointer, size_t *size, cudaLibrary_t library,
                                  const char *name);
cudaError_t cudaLibraryGetUnifiedFunction(void **function, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned capacity,
                                        cudaLibrary_t library);

/* The driver API. */
cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel);
cudaError_t cudaGetFuncBySymbol(cudaFunction_t *handle, const void *kernel);
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, enum cudaFuncAttribute attribute,
                                            int value, int device);
cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *status WASTE_DEFAULT(0))
    WASTE_PTSZ(cudaGetDriverEntryPoint);
cudaError_t
cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                 unsigned long long flags,
                                 enum cudaDriverEntryPointQueryResult *status WASTE_DEFAULT(0))
    WASTE_PTSZ(cudaGetDriverEntryPointByVersion);
cudaError_t cudaGetExportTable(const void **table, const cudaUUID_t *id);

/* The driver's log. */
cudaError_t cudaLogsRegisterCallback(cudaLogsCallback_t callback, void *userData,
                                     cudaLogsCallbackHandle *handle);
cudaError_t cudaLogsUnregisterCallback(cudaLogsCallbackHandle handle);
cudaError_t cudaLogsCurrent(cudaLogIterator *position, unsigned flags);
cudaError_t cudaLogsDumpToFile(cudaLogIterator *position, const char *path, unsigned flags);
cudaError_t cudaLogsDumpToMemory(cudaLogIterator *position, char *buffer, size_t *size,
                                 unsigned flags);
