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
      meshwright.core.report:
        report: >-
          {{ _tailscale_com_proxyclass | meshwright.core.proxyclass_report(proxyclass_plan.outcome, now().timestamp()) }}
      register: proxyclass_reported
  rescue:
    - name: Report the failure
      meshwright.core.report:
        report: >-
          {{ _tailscale_com_proxyclass | meshwright.core.failure_report(
               ansible_failed_result.failure | default(none), ansible_failed_task.name, now().timestamp()) }}
      register: proxyclass_reported

- name: Come back later
  requeue_after:
    time: "{{ proxyclass_reported.requeue }}s"
  when: proxyclass_reported.requeue is not none
