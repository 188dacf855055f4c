if(TARGET kineo_mannequin)
  kineo_tests(import kineo_mannequin)
endif()
