---
- name: Reconcile the NetworkRouter
  vars:
    netbird_parent: "{{ _netbird_io_networkrouter }}"
  block:
    # First, and with no call to NetBird, so that egresses work while its API does not.
    - name: Serve the egresses
      ansible.builtin.import_tasks: forwarding.yml

    - name: Keep up the network and the pods
      ansible.builtin.import_tasks: network.yml
      when: not networkrouter_forwarding.busy

    - name: Report
      ansible.builtin.import_role:
        name: meshwright.core.report
      vars:
        report_content: >-
          {{ networkrouter_forwarding | meshwright.core.put_off_report if networkrouter_forwarding.busy else
             netbird_seen.observed.parent | meshwright.core.outcome_report(
               netbird_plan.outcome
                 | meshwright.core.unless_rolling(networkrouter_applied.respecified | default([]))
                 | meshwright.core.with_forwarding(networkrouter_forwarding, networkrouter_sliced.refusals | default({})),
               netbird_plan.status | combine(netbird_called.ids | default({})), now().timestamp()) }}
  rescue:
    - name: Report the failure
      ansible.builtin.import_role:
        name: meshwright.core.report
        tasks_from: failure.yml
      vars:
        report_parent: "{{ netbird_parent }}"
