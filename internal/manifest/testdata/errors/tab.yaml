suites:
  gates:
	- name: unit
