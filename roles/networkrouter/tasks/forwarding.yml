---
- name: Observe the egresses
  meshwright.core.observe_forwarding:
    router: "{{ netbird_parent }}"
  register: networkrouter_seen

- name: Plan the rules
  ansible.builtin.set_fact:
    networkrouter_forwarding: "{{ netbird_parent | meshwright.core.forwarding_plan(networkrouter_seen.observed) }}"

- name: Write the rules, refresh the pods, and remove what is no longer wanted
  meshwright.core.write:
    changes: "{{ networkrouter_forwarding.writes }}"
  when: networkrouter_forwarding.writes | length > 0

- name: Lead the egresses' Services to the pods
  meshwright.core.apply_each:
    manifests: "{{ networkrouter_forwarding.slices }}"
  when: networkrouter_forwarding.slices | length > 0
  register: networkrouter_sliced

- name: Tell the egresses how they stand
  meshwright.core.write:
    changes: >-
      {{ netbird_parent | meshwright.core.roster_writes(networkrouter_forwarding, networkrouter_sliced.refusals | default({})) }}
