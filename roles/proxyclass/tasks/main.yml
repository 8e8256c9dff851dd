---
- name: Check the ProxyClass
  block:
    - name: Observe
      meshwright.core.observe_class:
        proxy_class: "{{ _tailscale_com_proxyclass }}"
      register: proxyclass_seen

    - name: Plan
      ansible.builtin.set_fact:
        proxyclass_plan: >-
          {{ _tailscale_com_proxyclass | meshwright.core.proxyclass_plan(
               proxyclass_seen.settings, proxyclass_seen.can_monitor) }}

    - name: Try a proxy of this class
      ansible.builtin.import_role:
        name: meshwright.core.proxy
        tasks_from: rehearse.yml
      vars:
        proxy_workload: "{{ proxyclass_plan.sample }}"
      when: proxyclass_plan.sample is not none

    - name: Report
      ansible.builtin.import_role:
        name: meshwright.core.report
      vars:
        report_content: >-
          {{ _tailscale_com_proxyclass | meshwright.core.outcome_report(
               proxyclass_plan.outcome, {}, now().timestamp()) }}
  rescue:
    - name: Report the failure
      ansible.builtin.import_role:
        name: meshwright.core.report
        tasks_from: failure.yml
      vars:
        report_parent: "{{ _tailscale_com_proxyclass }}"
