"""Everything that touches Ansible's internals. The parity tests hold it to the stock runner's behaviour."""
