---
# Egress Services to the laptop, by name, by address and through a route.
{}
