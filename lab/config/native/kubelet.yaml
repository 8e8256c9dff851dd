---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
clusterDNS: ["${address}"]
clusterDomain: cluster.local
resolvConf: ""
podLogsDir: ${run}/logs/pods
volumePluginDir: /run/flexvolume
maxPods: 200
registryPullQPS: 0
serializeImagePulls: false
# The node is a guest on this machine: it manages neither its cgroups, its swap nor its disk.
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
oomScoreAdj: 0
featureGates:
  KubeletInUserNamespace: true
  # Without a cgroup for each pod, its code panics when a running pod is force-deleted.
  InPlacePodVerticalScaling: false
imageGCHighThresholdPercent: 100
evictionHard:
  nodefs.available: 100Mi
  imagefs.available: 100Mi
# Only the lab's network reaches kubelet.
authentication:
  anonymous:
    enabled: true
  webhook:
    enabled: false
authorization:
  mode: AlwaysAllow
