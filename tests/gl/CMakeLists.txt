glbeam_test(test_gl glbeam_gl)
