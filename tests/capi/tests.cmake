find_package(Threads REQUIRED)
kineo_tests(capi kineo_test_allocations Threads::Threads)
target_sources(test_capi PRIVATE archive/samples.cpp)
