---
# The same tasks set a proxy up, keep it up and take it down: the plan says which are needed.
# Those that can hold an auth key are no_log.
- name: Reconcile the proxy
  block:
    - name: Observe
      meshwright.core.observe_proxy:
        parent: "{{ proxy_parent }}"
      register: proxy_seen
      no_log: true

    - name: Plan
      ansible.builtin.set_fact:
        proxy_plan: "{{ proxy_parent | meshwright.core.proxy_plan(proxy_seen.observed) }}"
      no_log: true

    - name: Route the traffic of a group's members
      meshwright.core.write:
        changes: "{{ proxy_plan.routing }}"
      when: proxy_plan.routing | length > 0

    - name: Get keys for replicas that have no identity
      ansible.builtin.import_tasks: keys.yml
      when: proxy_plan.keys_wanted | length > 0

    - name: Write the config
      meshwright.core.write:
        changes: "{{ proxy_plan.config }}"
      when: proxy_plan.config | length > 0
      no_log: true

    - name: Apply the workload
      meshwright.core.apply:
        manifests: >-
          {{ lookup('ansible.builtin.template', 'workload.yaml.j2',
                    template_vars={'proxy_workload': proxy_plan.workload}) | from_yaml_all }}
        already_read: "{{ proxy_seen.children }}"
        expect_new: "{{ proxy_plan.is_new }}"
      when: proxy_plan.workload is not none
      register: proxy_applied

    - name: Delete devices that no pod uses
      meshwright.core.delete_devices:
        tailnet: "{{ proxy_plan.tailnet }}"
        devices: "{{ proxy_plan.devices_to_delete }}"
      when: proxy_plan.devices_to_delete | length > 0

    - name: Write Tailscale Services
      meshwright.core.write_services:
        services: "{{ proxy_plan.services }}"
      when: proxy_plan.services | length > 0

    - name: Remove what is no longer wanted
      meshwright.core.write:
        changes: "{{ proxy_plan.removals }}"
      when: proxy_plan.removals | length > 0

    - name: Retag devices, and approve their routes
      meshwright.core.update_devices:
        tailnet: "{{ proxy_plan.tailnet }}"
        updates: "{{ proxy_plan.device_updates }}"
      when: proxy_plan.device_updates | length > 0

    - name: Report
      ansible.builtin.import_role:
        name: meshwright.core.report
      vars:
        report_content: >-
          {{ proxy_parent | meshwright.core.proxy_report(
               proxy_plan.verdict, proxy_applied.respecified | default([]), now().timestamp()) }}
  rescue:
    - name: Report the failure
      ansible.builtin.import_role:
        name: meshwright.core.report
        tasks_from: failure.yml
      vars:
        report_parent: "{{ proxy_parent }}"
