"""Stand-ins for NetBird: its management API, its client, and a network that only the client reaches."""
