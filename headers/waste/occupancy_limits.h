/* How many blocks each resource of a multiprocessor allows. A part of cuda_occupancy.h. */

static WASTE_OCC int __wasteOccMin(int a, int b) { return a < b ? a : b; }
static WASTE_OCC int __wasteOccRoundUp(int x, int unit) { return (x + unit - 1) / unit * unit; }

static WASTE_OCC int __wasteOccCapability(const cudaOccDeviceProp *card) {
  return card->computeMajor * 10 + card->computeMinor;
}

static WASTE_OCC cudaOccError __wasteOccCheck(const cudaOccDeviceProp *card,
                                              const cudaOccFuncAttributes *kernel,
                                              const cudaOccDeviceState *state, int isRestValid) {
  if (!isRestValid || !card || !kernel || !state || card->maxThreadsPerBlock <= 0 ||
      card->maxThreadsPerMultiprocessor <= 0 || card->regsPerBlock <= 0 ||
      card->regsPerMultiprocessor <= 0 || card->warpSize <= 0 || !card->sharedMemPerBlock ||
      !card->sharedMemPerMultiprocessor || card->numSms <= 0 || kernel->maxThreadsPerBlock <= 0 ||
      kernel->numRegs < 0 ||
      (card->computeMajor >= 7 && (state->carveoutConfig < -1 || state->carveoutConfig > 100)))
    return CUDA_OCC_ERROR_INVALID_INPUT;
  return card->computeMajor < 3 || card->computeMajor == 4 || card->computeMajor > 12
             ? CUDA_OCC_ERROR_UNKNOWN_DEVICE
             : CUDA_OCC_SUCCESS;
}

/* Whether caching global memory confines a block to half of the multiprocessor. */
static WASTE_OCC int __wasteOccHasHalves(const cudaOccDeviceProp *card) {
  const int capability = __wasteOccCapability(card);
  return capability >= 52 && capability < 70 && capability != 60;
}

static WASTE_OCC void __wasteOccLimitByWarps(cudaOccResult *result, const cudaOccDeviceProp *card,
                                             int blockSize) {
  const int parts = result->partitionedGCConfig ? 2 : 1;
  const int inPart =
      card->maxThreadsPerMultiprocessor / parts / __wasteOccRoundUp(blockSize, card->warpSize);
  result->blockLimitWarps = blockSize > card->maxThreadsPerBlock ? 0 : inPart * parts;
}

/* Each scheduler has its own registers, and gives them to whole warps. A block must also fit a
   card of the same generation that has four schedulers. */
static WASTE_OCC void __wasteOccLimitByRegisters(cudaOccResult *result,
                                                 const cudaOccDeviceProp *card,
                                                 const cudaOccFuncAttributes *kernel,
                                                 int blockSize) {
  const int schedulers = __wasteOccCapability(card) == 60 ? 2 : 4;
  const int warps = (blockSize + card->warpSize - 1) / card->warpSize;
  const int ofWarp = __wasteOccRoundUp(kernel->numRegs * card->warpSize, 256);
  int room;
  result->allocatedRegistersPerBlock = ofWarp * warps;
  result->blockLimitRegs = ofWarp ? 0 : INT_MAX;
  if (!ofWarp || kernel->numRegs > (card->computeMajor >= 7 ? 256 : 255) ||
      ofWarp * __wasteOccRoundUp(warps, 4) > card->regsPerBlock)
    return;
  room = card->regsPerMultiprocessor / schedulers / ofWarp * schedulers;
  if (result->partitionedGCConfig == PARTITIONED_GC_ON && room / 2 < warps)
    result->partitionedGCConfig = PARTITIONED_GC_OFF;
  result->blockLimitRegs = result->partitionedGCConfig ? room / 2 / warps * 2 : room / warps;
}

static WASTE_OCC size_t __wasteOccSharedUnit(const cudaOccDeviceProp *card) {
  return card->computeMajor >= 8 ? 128 : 256;
}

static WASTE_OCC size_t __wasteOccMostShared(const cudaOccDeviceProp *card,
                                             const cudaOccFuncAttributes *kernel, size_t wanted) {
  const int optsIn = card->computeMajor >= 7 &&
                     kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN &&
                     wanted > card->sharedMemPerBlock;
  return (optsIn ? card->sharedMemPerBlockOptin : card->sharedMemPerBlock) +
         (card->computeMajor >= 8 ? card->reservedSharedMemPerBlock : 0);
}

/* How much of the first cache is shared memory: the preferred part, if a block fits in that. */
static WASTE_OCC size_t __wasteOccCarveout(const cudaOccDeviceProp *card,
                                           const cudaOccDeviceState *state, size_t ofBlock) {
  const size_t most = card->sharedMemPerMultiprocessor;
  const size_t stepsKiB[] = {0, 8, 16, 32, 64, 100, 132, 164, 196};
  size_t percent = state->cacheConfig == CACHE_PREFER_L1      ? 0
                   : state->cacheConfig == CACHE_PREFER_EQUAL ? 50
                                                              : 100;
  size_t wanted, step;
  if (card->computeMajor < 7) {
    wanted = card->computeMajor == 3 ? most - (100 - percent) * 32768 / 100 : most;
    return wanted < ofBlock ? most : wanted;
  }
  if (state->carveoutConfig >= 0)
    percent = (size_t)state->carveoutConfig;
  wanted = most * percent / 100 > ofBlock ? most * percent / 100 : ofBlock;
  for (step = __wasteOccCapability(card) == 75 ? 3 : 0; step < sizeof stepsKiB / sizeof *stepsKiB;
       ++step)
    if (stepsKiB[step] << 10 >= wanted && stepsKiB[step] << 10 < most)
      return stepsKiB[step] << 10;
  return most;
}

static WASTE_OCC void __wasteOccLimitByShared(cudaOccResult *result, const cudaOccDeviceProp *card,
                                              const cudaOccFuncAttributes *kernel,
                                              const cudaOccDeviceState *state, size_t dynamic) {
  const size_t fixed = kernel->sharedSizeBytes + card->reservedSharedMemPerBlock;
  const size_t unit = __wasteOccSharedUnit(card),
               ofBlock = (fixed + dynamic + unit - 1) / unit * unit;
  result->allocatedSharedMemPerBlock = ofBlock;
  if (ofBlock > __wasteOccMostShared(card, kernel, fixed + kernel->maxDynamicSharedSizeBytes) ||
      (kernel->shmemLimitConfig && dynamic > kernel->maxDynamicSharedSizeBytes))
    result->blockLimitSharedMem = 0;
  else
    result->blockLimitSharedMem =
        ofBlock ? (int)(__wasteOccCarveout(card, state, ofBlock) / ofBlock) : INT_MAX;
}

/* Slots for blocks, barriers and virtual resources. */
static WASTE_OCC void __wasteOccLimitBySlots(cudaOccResult *result, const cudaOccDeviceProp *card,
                                             const cudaOccFuncAttributes *kernel) {
  const int capability = __wasteOccCapability(card);
  int blocks = 32;
  if (capability == 89 || capability == 101 || capability == 110 || capability >= 120)
    blocks = 24;
  else if (capability < 50 || capability == 75 || (capability > 80 && capability < 90))
    blocks = 16;
  result->blockLimitBlocks = blocks;
  result->blockLimitBarriers = result->blockLimitVirtual = INT_MAX;
  if (capability >= 90 && kernel->numBlockBarriers)
    result->blockLimitBarriers = (blocks == 32 ? 64 : blocks) / kernel->numBlockBarriers;
  if (capability >= 100 && kernel->virtualResourceCount)
    result->blockLimitVirtual = 128 / kernel->virtualResourceCount;
}

/* Barriers come last: what would limit the blocks without them is still named as a factor. */
static WASTE_OCC void __wasteOccConclude(cudaOccResult *result) {
  int limits[6], least = INT_MAX, bit; /* In the order of cudaOccLimitingFactor. */
  limits[0] = result->blockLimitWarps, limits[1] = result->blockLimitRegs;
  limits[2] = result->blockLimitSharedMem, limits[3] = result->blockLimitBlocks;
  limits[4] = INT_MAX, limits[5] = result->blockLimitVirtual;
  for (bit = 0; bit < 6; ++bit)
    least = __wasteOccMin(least, limits[bit]);
  result->activeBlocksPerMultiprocessor = __wasteOccMin(least, result->blockLimitBarriers);
  result->limitingFactors = result->blockLimitBarriers <= least ? OCC_LIMIT_BARRIERS : 0;
  for (bit = 0; bit < 6; ++bit)
    result->limitingFactors |= (unsigned)(limits[bit] == least) << bit;
}
