---
# A ProxyClass that arrives late and changes.
{}
