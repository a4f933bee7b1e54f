// Clusters of blocks, from sm_90 on.

#define CLUSTER_REGISTER(name, ptx) \
  unsigned name() { \
    unsigned value; \
    asm("mov.u32 %0, %%" #ptx ";" : "=r"(value)); \
    return value; \
  }

#define CLUSTER_SHAPE(name, ptx) \
  dim3 name() { \
    dim3 value; \
    asm("mov.u32 %0, %%" #ptx ".x; mov.u32 %1, %%" #ptx ".y; mov.u32 %2, %%" #ptx ".z;" \
        : "=r"(value.x), "=r"(value.y), "=r"(value.z)); \
    return value; \
  }

CLUSTER_SHAPE(__clusterDim, cluster_nctaid)
CLUSTER_SHAPE(__clusterRelativeBlockIdx, cluster_ctaid)
CLUSTER_SHAPE(__clusterGridDimInClusters, nclusterid)
CLUSTER_SHAPE(__clusterIdx, clusterid)
CLUSTER_REGISTER(__clusterRelativeBlockRank, cluster_ctarank)
CLUSTER_REGISTER(__clusterSizeInBlocks, cluster_nctarank)

unsigned __clusterDimIsSpecified() {
  unsigned value;
  asm("{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }" : "=r"(value));
  return value;
}

unsigned __isCtaShared(const void* address) { return __isShared(address); }

unsigned __isClusterShared(const void* address) {
  unsigned value;
  asm("{ .reg .pred p; isspacep.shared::cluster p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(value) : "l"(address));
  return value;
}

void* __cluster_map_shared_rank(const void* address, unsigned rank) {
  void* mapped;
  asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(address), "r"(rank));
  return mapped;
}

unsigned __cluster_query_shared_rank(const void* address) {
  unsigned rank;
  asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(address));
  return rank;
}

void __cluster_barrier_arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
void __cluster_barrier_arrive_relaxed() { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
void __cluster_barrier_wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }
