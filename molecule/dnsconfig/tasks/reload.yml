---
# Any change to a pod makes kubelet refresh its volumes, which otherwise takes a minute.
- name: Have CoreDNS see its ConfigMap now
  ansible.builtin.command: kubectl -n kube-system annotate --overwrite pods -l k8s-app=kube-dns seen={{ now().isoformat() }}
  changed_when: true
