---
# The same tasks create an object, keep it up and remove it: the plan says which are needed.
- name: Reconcile the object
  block:
    - name: Bring NetBird and the cluster in line
      ansible.builtin.import_tasks: converge.yml

    - name: Report
      ansible.builtin.import_role:
        name: meshwright.core.report
      vars:
        report_content: >-
          {{ netbird_seen.observed.parent | meshwright.core.outcome_report(
               netbird_plan.outcome, netbird_plan.status | combine(netbird_called.ids | default({})), now().timestamp()) }}
  rescue:
    - name: Report the failure
      ansible.builtin.import_role:
        name: meshwright.core.report
        tasks_from: failure.yml
      vars:
        report_parent: "{{ netbird_parent }}"
