kineo_find(fmt)
kineo_find(glm)
kineo_find(hwy)
kineo_find_modules(kineo_xxhash libxxhash)
