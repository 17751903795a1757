glbeam_test(test_live glbeam_live)
