---
# Plays the cloud. kube-proxy then serves an `ip` in the status.
- name: Give a load balancer to {{ service }}
  ansible.builtin.command:
    argv: [kubectl, -n, tailscale, patch, service, "{{ service }}", --subresource=status, --type=merge, "--patch={{ status | to_json }}"]
  vars:
    status: {status: {loadBalancer: {ingress: ["{{ balancer }}"]}}}
  changed_when: true
