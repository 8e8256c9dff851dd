---
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
networking:
  ipFamily: dual
  serviceSubnet: 10.96.0.0/16,fd00:96::/112
containerdConfigPatches:
  - |
    [plugins."io.containerd.grpc.v1.cri".registry]
    config_path = "/etc/containerd/certs.d"
kubeadmConfigPatches:
  - |
    kind: ClusterConfiguration
    controllerManager:
      extraArgs:
        kube-api-qps: "1000"
        kube-api-burst: "2000"
nodes:
  - role: control-plane
    extraPortMappings:
      - containerPort: 5000
        hostPort: ${registry_port}
        listenAddress: 127.0.0.1
    extraMounts:
      - hostPath: ${config}/hosts.toml
        containerPath: /etc/containerd/certs.d/docker.io/hosts.toml
      - hostPath: ${config}/hosts.toml
        containerPath: /etc/containerd/certs.d/lab.test/hosts.toml
