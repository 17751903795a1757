glbeam_test(test_ulm glbeam_stages)
