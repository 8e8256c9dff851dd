---
# Without a token, kubectl would ask for a password.
- name: From the laptop, run kubectl {{ arguments }}
  ansible.builtin.command:
    cmd: >-
      kubectl -n lab exec laptop -- /tmp/kubectl --server=https://{{ host }}.lab.ts.net --request-timeout=3s
      --certificate-authority=/etc/lab/ca.pem --token={{ token | default('unused') }} {{ arguments }}
  register: ran
  until: (ran.stdout ~ ran.stderr) is search(says)
  failed_when: (ran.stdout ~ ran.stderr) is not search(says)
  retries: 30
  delay: 1
  changed_when: false
