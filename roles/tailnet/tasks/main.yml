---
- name: Check the Tailnet
  block:
    - name: Observe
      meshwright.core.observe_tailnet:
        tailnet: "{{ _tailscale_com_tailnet }}"
      register: tailnet_seen

    - name: Report
      ansible.builtin.import_role:
        name: meshwright.core.report
      vars:
        report_content: >-
          {{ _tailscale_com_tailnet | meshwright.core.outcome_report(
               _tailscale_com_tailnet | meshwright.core.tailnet_outcome(tailnet_seen.observed), {}, now().timestamp()) }}
  rescue:
    - name: Report the failure
      ansible.builtin.import_role:
        name: meshwright.core.report
        tasks_from: failure.yml
      vars:
        report_parent: "{{ _tailscale_com_tailnet }}"
