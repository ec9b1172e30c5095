.ci/check_install build
