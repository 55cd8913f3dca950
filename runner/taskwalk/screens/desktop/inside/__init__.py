"""What runs in the helper process, which alone talks to the display and the apps.

The accessibility library binds to one display for the life of a process, and a call into it can't
be interrupted. A helper has an environment of its own, and can be killed when an app hangs.
"""
