---
# Every scenario runs against the lab that is up, under lab/exec.
prerun: false
ansible:
  cfg:
    defaults:
      lookup_plugins: ${MOLECULE_PROJECT_DIRECTORY}/molecule/shared/lookup_plugins
      interpreter_python: "{{ ansible_playbook_python }}"
      gathering: explicit
      callback_result_format: yaml
scenario:
  test_sequence:
    - converge
    - verify
    - cleanup
