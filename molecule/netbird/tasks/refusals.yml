---
- name: What is missing, taken or not allowed is named
  ansible.builtin.include_tasks: ../../shared/tasks/unready.yml
  vars: {target: "{{ item.target }}", within: "{{ item.within }}", text: "{{ item.text }}"}
  loop:
    - {target: networkegress/routerless, within: netbird-example, text: no NetworkRouter .*missing}
    - {target: networkrouter/zoneless, within: netbird-second, text: missing.example}
    - {target: networkegress/shop, within: netbird-example, text: NameTaken}
    - {target: networkegress/outsider, within: default, text: namespaceSelector}

- name: The Service whose name an egress wanted is still the shop's
  ansible.builtin.import_tasks: fetch.yml
  vars: {service: shop, page: "{{ shop_page }}"}

- name: A port cannot be listed twice
  ansible.builtin.import_tasks: ../../shared/tasks/rejected.yml
  vars:
    target: networkegress/outsider
    patch: {spec: {ports: [{name: one, port: 80}, {name: two, port: 80}]}}
    text: spec.ports
