# Debian 12's glslang package links Threads without finding it.
kineo_find(Threads)
kineo_find(glslang CONFIG)
