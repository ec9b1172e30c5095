.ci/check_wheel
