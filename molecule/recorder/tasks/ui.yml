---
- name: Wait for the Recorder
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: The status describes the device
  ansible.builtin.assert:
    that:
      - subject.status.devices | map(attribute='url') == ['https://recorder-0.lab.ts.net']
      - subject.status.devices[0].tailnetIPs | length == 2
      - devices['recorder-0'].tags == ['tag:k8s']
      - recorder_pods[0].spec.serviceAccountName == 'recorder'

- name: The URL answers
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "{{ subject.status.devices[0].url }}", page: Stand-in recorder recorder-0}

- name: The Recorder has settled
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: Recorder, object_name: recorder}

- name: Note the device
  ansible.builtin.set_fact:
    first_device: "{{ devices['recorder-0'].id }}"

- name: Several replicas need S3
  ansible.builtin.import_tasks: ../../shared/tasks/rejected.yml
  vars:
    patch: {spec: {replicas: 2}}
    text: storage.s3

- name: Ask for the operator's own ServiceAccount
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {statefulSet: {pod: {serviceAccount: {name: meshwright}}}}}

- name: The condition names the field
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: serviceAccount.name}

- name: Ask for S3 without a bucket
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {statefulSet: null, storage: {s3: {endpoint: s3.lab.test}}}}

- name: The condition names that field
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: s3.bucket}

- name: The Recorder works on
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "https://recorder-0.lab.ts.net", page: Stand-in recorder recorder-0}
