---
- name: Bring the network in line
  ansible.builtin.import_role:
    name: meshwright.core.netbird
    tasks_from: converge.yml

- name: Apply the group, the key and the workload
  meshwright.core.apply:
    manifests: >-
      {{ lookup('ansible.builtin.template', 'router.yaml.j2',
                template_vars={'router': netbird_plan.workload}) | from_yaml_all }}
  when: netbird_plan.workload is not none
  register: networkrouter_applied
