glbeam_test(test_settings glbeam_io)
