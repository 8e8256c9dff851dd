---
# Ingresses with each kind of backend and each option. On Headscale, their refusal.
{}
