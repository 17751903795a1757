glbeam_test(test_model glbeam_model)
