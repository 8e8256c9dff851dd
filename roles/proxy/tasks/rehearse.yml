---
- name: Try the StatefulSet without storing it
  meshwright.core.rehearse:
    manifest: "{{ lookup('ansible.builtin.template', 'statefulset.yaml.j2') | from_yaml }}"
