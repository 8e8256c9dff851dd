"""The Ansible strategy that a preview's playbook names."""
