---
- name: Reconcile the nameserver
  block:
    - name: Observe
      meshwright.core.observe_dns:
      register: dnsconfig_seen

    - name: Plan
      ansible.builtin.set_fact:
        dnsconfig_plan: "{{ _tailscale_com_dnsconfig | meshwright.core.dnsconfig_plan(dnsconfig_seen.observed) }}"

    - name: Apply the nameserver and its records
      meshwright.core.apply:
        manifests: >-
          {{ lookup('ansible.builtin.template', 'nameserver.yaml.j2',
                    template_vars={'nameserver': dnsconfig_plan.nameserver}) | from_yaml_all }}
      when: dnsconfig_plan.nameserver is not none
      register: dnsconfig_applied

    - name: Refresh the pods, edit CoreDNS's config and remove what is no longer wanted
      meshwright.core.write:
        changes: "{{ dnsconfig_plan.writes }}"

    - name: Report
      ansible.builtin.import_role:
        name: meshwright.core.report
      vars:
        report_content: >-
          {{ _tailscale_com_dnsconfig | meshwright.core.outcome_report(
               dnsconfig_plan.outcome | meshwright.core.unless_rolling(dnsconfig_applied.respecified | default([])),
               dnsconfig_plan.status, now().timestamp()) }}
  rescue:
    - name: Report the failure
      ansible.builtin.import_role:
        name: meshwright.core.report
        tasks_from: failure.yml
      vars:
        report_parent: "{{ _tailscale_com_dnsconfig }}"
