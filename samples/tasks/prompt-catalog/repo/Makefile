.PHONY: check
check:
	./verify.sh
