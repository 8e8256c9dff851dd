---
# Import this last: the SDK stops listening once it has seen a requeue.
- name: Write the status and the events
  meshwright.core.report:
    report: "{{ report_content }}"
  register: report_written

- name: Come back later
  requeue_after:
    time: "{{ report_written.requeue }}s"
  when: report_written.requeue is not none
