---
- name: Enforce the ProxyGroupPolicies
  block:
    - name: Observe
      meshwright.core.observe_policies:
      register: proxygrouppolicy_seen

    - name: Plan
      ansible.builtin.set_fact:
        proxygrouppolicy_plan: >-
          {{ _tailscale_com_proxygrouppolicy | meshwright.core.policy_plan(proxygrouppolicy_seen.observed) }}

    - name: Write the admission policy
      meshwright.core.write:
        changes: "{{ proxygrouppolicy_plan.writes }}"

    - name: Report
      ansible.builtin.import_role:
        name: meshwright.core.report
      vars:
        report_content: >-
          {{ _tailscale_com_proxygrouppolicy | meshwright.core.outcome_report(
               proxygrouppolicy_plan.outcome, {}, now().timestamp()) }}
  rescue:
    - name: Report the failure
      ansible.builtin.import_role:
        name: meshwright.core.report
        tasks_from: failure.yml
      vars:
        report_parent: "{{ _tailscale_com_proxygrouppolicy }}"
