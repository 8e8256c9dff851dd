---
- name: Report what failed
  ansible.builtin.import_tasks: main.yml
  vars:
    report_content: >-
      {{ report_parent | meshwright.core.failure_report(
           ansible_failed_result.failure | default(none), ansible_failed_task.name, now().timestamp()) }}
