if(TARGET kineo_mannequin)
  kineo_tests(mannequin kineo_mannequin)
endif()
