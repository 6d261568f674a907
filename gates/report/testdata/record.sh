#!/bin/sh
# Runs the tests in shop/ and keeps what the runners write in recorded/.
# A comment "fails: NAME" in shop/ marks the line on which the test NAME fails.
#
# Needs go, node, Debian's testng and a JDK, and the images python, cpp, java and scripts of .ci/images,
# named by PYTHON_IMAGE, CPP_IMAGE, JAVA_IMAGE and SCRIPTS_IMAGE.
set -u
here=$(cd "$(dirname "$0")" && pwd)
shop=/tmp/shop # where every runner sees the project
mkdir "$shop" || exit
trap 'rm -rf "$shop"' EXIT
cp -R "$here/shop/." "$shop"
mkdir -p "$here/recorded"

# inside IMAGE FOLDER SCRIPT runs the script on a copy of the project, and unpacks what it leaves in /tmp/out.
inside() {
	tar -cC "$shop" . | docker run --rm -i --network none --hostname runner "$1" sh -c \
		"mkdir -p $shop /tmp/out && tar -xC $shop && cd $shop/$2 && ($3) >&2; tar -cC /tmp/out ." |
		tar -xC "$here/recorded"
}

inside "$PYTHON_IMAGE" py 'python3 -m pytest -q --junitxml=/tmp/out/pytest.xml'
inside "$CPP_IMAGE" cpp 'cmake -B build && cmake --build build &&
	ctest --test-dir build --output-junit /tmp/out/ctest.xml
	build/cart_test --gtest_output=xml:/tmp/out/googletest.xml'
inside "$JAVA_IMAGE" java 'export CLASSPATH="/usr/share/java/*:classes"
	javac -proc:none -d classes src/com/shop/*.java &&
	java org.junit.platform.console.ConsoleLauncher -c com.shop.CartTest --reports-dir reports
	sed "/<property /d" reports/TEST-junit-jupiter.xml >/tmp/out/junit5.xml'
(cd "$shop/go" && go test -json ./... >"$here/recorded/go.jsonl")
(cd "$shop/js" && node --test --test-reporter=junit | sed 's/ hostname="[^"]*"//' >"$here/recorded/node.xml")

# The runners' own formats, each from a green run and a red one.
inside "$CPP_IMAGE" cpp 'cmake -B build && cmake --build build && cd build &&
	printf "BuildDirectory: $PWD\nSite: runner\n" >DartConfiguration.tcl
	keep() { sed -E "/^\s+(OS|Vendor|Family|Model|Processor|Number|Total|Logical)\w*=/d" Testing/*/Test.xml >/tmp/out/$1; }
	ctest -T Test; keep ctest-own.xml
	ctest -T Test -R "passes|skipped"; keep ctest-own-green.xml'
inside "$SCRIPTS_IMAGE" jest 'jest -i --json --outputFile=/tmp/out/jest.json
	jest -i --json --outputFile=/tmp/out/jest-green.json green'
inside "$SCRIPTS_IMAGE" mocha 'mocha -R json -O output=/tmp/out/mocha.json
	mocha -R json test/green.js >/tmp/out/mocha-green.json
	mocha -R json >/tmp/out/mocha-amid-output.txt
	mocha -R tap >/tmp/out/mocha.tap'
inside "$SCRIPTS_IMAGE" rspec 'rspec -f json -o /tmp/out/rspec.json
	rspec -f json spec/green_spec.rb >/tmp/out/rspec-green.json'
inside "$SCRIPTS_IMAGE" bats 'bats --tap . >/tmp/out/bats.tap
	bats --formatter tap13 . >/tmp/out/bats-13.tap
	bats --tap green.bats >/tmp/out/bats-green.tap'
inside "$SCRIPTS_IMAGE" perl 'perl t/cart.t >/tmp/out/perl.tap 2>&1'
inside "$SCRIPTS_IMAGE" tape 'tape cart.js >/tmp/out/tape.tap'
inside "$SCRIPTS_IMAGE" cucumber 'cucumber -f json -o /tmp/out/cucumber.json'
(cd "$shop/js" && node --test --test-reporter=tap >"$here/recorded/node.tap")
(
	cd "$shop/testng" && export CLASSPATH=/usr/share/java/testng.jar:/usr/share/java/jcommander.jar:classes &&
		javac -d classes com/shop/*.java && java org.testng.TestNG -testclass com.shop.TillTest
	cp test-output/testng-results.xml "$here/recorded/testng.xml"
)
