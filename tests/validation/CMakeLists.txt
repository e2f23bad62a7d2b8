include(${PROJECT_SOURCE_DIR}/cmake/Pytest.cmake)

cumulo_pytest(test_against_lbmpy.py slow)
cumulo_pytest(test_laminar.py slow)
cumulo_pytest(test_thermal.py slow)
cumulo_pytest(test_on_gpu.py gpu)
cumulo_pytest(test_turbulent.py gpu)
cumulo_pytest(test_forcing.py gpu)
cumulo_pytest(test_refined.py gpu)
